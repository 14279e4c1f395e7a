import type { Context } from 'retick';
import { groundY, LANES } from '../layout.ts';
import { FULL_LIGHT, STARTS, type State } from '../state.ts';
import { addEffect, expireEffects, notify } from './feedback.ts';
import { advanceFireflies, catchFireflies } from './fireflies.ts';
import { advancePests } from './pests.ts';
import { advancePlants } from './plants.ts';
import { advancePots } from './pots.ts';
import { keepBest } from './profile.ts';
import { advanceShots } from './shots.ts';
import { advanceWaves, isNightOver } from './waves.ts';

/** One tick of play. */
export function advanceField(state: State, ctx: Context): void {
  const { field, pointer } = state;
  field.time++;
  advanceWaves(state, ctx);
  for (let lane = 0; lane < LANES; lane++) {
    advancePlants(field, ctx, lane);
    advanceShots(field, ctx, lane);
    advancePests(field, ctx, lane);
  }
  advancePots(state);
  advanceFireflies(field, ctx);
  if (pointer) catchFireflies(field, ctx, pointer);
  expireEffects(field);
  if (field.light === 0 && field.mode === 'endless') rekindle(state, ctx);
  else if (field.light === 0) endRound(state, ctx, 'lost');
  else if (isNightOver(field)) endRound(state, ctx, 'won');
}

/** Endless play has no defeat: the lanterns flare, the swarm scatters and the score starts over. */
function rekindle(state: State, ctx: Context): void {
  const { field, profile } = state;
  keepBest(state, ctx);
  notify(state, `The lanterns flare anew. Score ${field.score}, best ${profile.best}`);
  for (const [index, lane] of field.lanes.entries()) {
    for (const { x } of lane.pests) addEffect(field, 'poof', { x, y: groundY(index) - 12 });
    lane.pests = [];
  }
  field.score = 0;
  field.light = FULL_LIGHT;
  field.toughness = STARTS.endless.toughness;
  field.glow += STARTS.endless.glow;
  ctx.marker('rekindled');
  ctx.audio.play('lost');
}

function endRound(state: State, ctx: Context, outcome: 'won' | 'lost'): void {
  const { field } = state;
  field.score += 100 * field.light;
  keepBest(state, ctx);
  state.dialog = { kind: outcome };
  ctx.marker(outcome);
  ctx.audio.play(outcome);
}
