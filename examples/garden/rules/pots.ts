// Moonflowers in pots want water once each calendar day, and grow over a run of such days.
import type { Context } from 'retick';
import { middleOf, potBox } from '../layout.ts';
import { type Pot, SECOND, type State } from '../state.ts';
import { addEffect, notify, refuse } from './feedback.ts';
import { releaseFirefly } from './fireflies.ts';
import { saveProfile } from './profile.ts';

const FULL_BLOOM = 3;

export function isThirsty({ wateredOn }: Pot, today: number): boolean {
  return wateredOn === null || wateredOn < today;
}

export function water(state: State, ctx: Context, index: number): void {
  const { profile, today } = state;
  const pot = profile.pots[index];
  if (!isThirsty(pot, today)) {
    refuse(state, ctx, 'It has had its water. Come back tomorrow');
    return;
  }
  pot.stage = pot.wateredOn === today - 1 ? Math.min(FULL_BLOOM, pot.stage + 1) : 1;
  pot.wateredOn = today;
  profile.pearls += pot.stage;
  notify(state, `Watered: +${pot.stage} ${pot.stage === 1 ? 'pearl' : 'pearls'}`);
  addEffect(state.field, 'water', middleOf(potBox(index)));
  ctx.audio.play('water');
  saveProfile(state, ctx);
}

/** The pots take turns, and each that has had its water draws a firefly. */
export function advancePots({ field, profile, today }: State): void {
  const turn = field.time / (7 * SECOND);
  if (!Number.isInteger(turn)) return;
  const index = turn % profile.pots.length;
  if (!isThirsty(profile.pots[index], today)) releaseFirefly(field, middleOf(potBox(index)));
}
