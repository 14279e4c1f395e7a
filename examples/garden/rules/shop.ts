// Toadflax's stall sells only so much each calendar day. Choosing a ware opens a dialog; nothing is
// paid or saved until the player confirms it.
import type { Context } from 'retick';
import { WARES, type Ware } from '../species.ts';
import { FULL_LIGHT, SECOND, type State } from '../state.ts';
import { notify, refuse } from './feedback.ts';
import { saveProfile } from './profile.ts';

export const DAILY_LIMIT = 3;

export function purchasesLeft({ profile: { boughtOn, bought }, today }: State): number {
  return boughtOn === null || boughtOn < today ? DAILY_LIMIT : DAILY_LIMIT - bought;
}

export function choose(state: State, ctx: Context, ware: Ware): void {
  if (purchasesLeft(state) <= 0) refuse(state, ctx, 'Sold out until tomorrow');
  else if (state.profile.pearls < WARES[ware].pearls) refuse(state, ctx, 'Not enough pearls');
  else state.dialog = { kind: 'confirm', ware };
}

export function buy(state: State, ctx: Context, ware: Ware): void {
  const { profile, field } = state;
  profile.bought = DAILY_LIMIT - purchasesLeft(state) + 1;
  profile.boughtOn = state.today;
  profile.pearls -= WARES[ware].pearls;
  if (ware === 'swarm') field.glow += 100;
  if (ware === 'oil') field.light = FULL_LIGHT;
  if (ware === 'tonic') field.tonicUntil = Math.max(field.time, field.tonicUntil) + 30 * SECOND;
  state.dialog = null;
  notify(state, `${WARES[ware].name} bought`);
  ctx.audio.play('purchase');
  saveProfile(state, ctx);
}
