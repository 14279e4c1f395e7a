// Toadflax's stall sells only so much each calendar day. Choosing a ware opens a dialog; nothing is
// paid or saved until the player confirms it.
import type { Context } from 'retick';
import { PLANTS, WARES, type Ware } from '../species.ts';
import { type Field, FULL_LIGHT, SECOND, type State } from '../state.ts';
import { notify, refuse } from './feedback.ts';
import { saveProfile } from './profile.ts';

export const DAILY_LIMIT = 3;

export function purchasesLeft({ profile: { boughtOn, bought }, today }: State): number {
  return boughtOn === null || boughtOn < today ? DAILY_LIMIT : DAILY_LIMIT - bought;
}

/** Why a ware cannot be bought just now, or undefined if it can. */
export function whyNotSold(state: State, ware: Ware): string | undefined {
  if (purchasesLeft(state) <= 0) return 'Sold out until tomorrow';
  if (ware === 'oil' && state.field.light === FULL_LIGHT) return 'Every flame is lit already';
  if (ware === 'tonic' && !hasPlantToQuicken(state.field)) return 'No plant to quicken yet';
  return state.profile.pearls < WARES[ware].pearls ? 'Not enough pearls' : undefined;
}

function hasPlantToQuicken({ lanes }: Field): boolean {
  return lanes.some(({ plants }) => plants.some((plant) => plant && PLANTS[plant.kind].period > 0));
}

export function choose(state: State, ctx: Context, ware: Ware): void {
  const why = whyNotSold(state, ware);
  if (why) refuse(state, ctx, why);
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
