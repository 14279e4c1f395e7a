import type { Context } from 'retick';
import { groundY } from '../layout.ts';
import { PESTS, SHOTS } from '../species.ts';
import { type Field, type Lane, SECOND, type Shot } from '../state.ts';
import { addEffect, playVariant } from './feedback.ts';
import { hurt } from './pests.ts';

const MOST_SPLASHED = 6;

export function advanceShots(field: Field, ctx: Context, laneIndex: number): void {
  const lane = field.lanes[laneIndex];
  for (let i = lane.shots.length - 1; i >= 0; i--) {
    const shot = lane.shots[i];
    const { speed, splash } = SHOTS[shot.kind];
    shot.x += speed;
    const landed = shot.x >= shot.to;
    if (landed && splash > 0) {
      burst(field, lane, shot);
      addEffect(field, shot.kind === 'dew' ? 'splash' : 'blaze', {
        x: shot.x,
        y: groundY(laneIndex),
      });
      playVariant(ctx, 'burst');
    }
    if (landed || (splash === 0 && strike(field, lane, shot))) lane.shots.splice(i, 1);
  }
}

/** Whether it hit a pest. */
function strike(field: Field, { pests }: Lane, shot: Shot): boolean {
  for (const pest of pests) {
    if (pest.x < shot.x - 20 || pest.health <= 0) continue;
    if (pest.x - PESTS[pest.kind].reach > shot.x) return false;
    hurt(field, pest, shot.damage);
    return true;
  }
  return false;
}

function burst(field: Field, { pests }: Lane, { kind, x, damage }: Shot): void {
  const near = pests.filter((pest) => Math.abs(pest.x - x) <= SHOTS[kind].splash);
  for (const pest of near.slice(0, MOST_SPLASHED)) {
    hurt(field, pest, damage);
    if (kind === 'dew') pest.slowUntil = field.time + 3 * SECOND;
  }
}
