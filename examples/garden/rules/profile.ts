// Save data. A replay is handed what the recorder read, and its writes go nowhere.
import type { Context } from 'retick';
import type { Pot, Profile, State } from '../state.ts';
import { notify } from './feedback.ts';

const KEY = 'garden.profile';
const POTS = 3;

export function loadProfile(ctx: Context): Profile {
  try {
    const saved = ctx.storage.get(KEY);
    if (isProfile(saved)) return saved;
  } catch {
    // Storage is switched off, or the save is damaged: start afresh.
  }
  const pots = Array.from({ length: POTS }, () => ({ stage: 0, wateredOn: null }));
  return { pearls: 8, best: 0, pots, boughtOn: null, bought: 0 };
}

export function saveProfile(state: State, ctx: Context): void {
  try {
    ctx.storage.set(KEY, state.profile);
  } catch {
    // The failure is recorded too, so a replay comes here as well.
    notify(state, 'Your garden could not be saved');
  }
}

export function keepBest(state: State, ctx: Context): void {
  if (state.field.score <= state.profile.best) return;
  state.profile.best = state.field.score;
  saveProfile(state, ctx);
}

function isProfile(saved: Partial<Profile> | null): saved is Profile {
  const isDay = (day: unknown): boolean => day === null || Number.isInteger(day);
  const isPot = (pot: Pot): boolean => Number.isInteger(pot.stage) && isDay(pot.wateredOn);
  const { pearls, best, bought, boughtOn, pots } = saved ?? {};
  const counts = [pearls, best, bought].every(Number.isInteger);
  return counts && isDay(boughtOn) && pots?.length === POTS && pots.every(isPot);
}
