import type { Context } from 'retick';
import { COLUMNS, columnX, groundY, SCREEN } from '../layout.ts';
import { PESTS, PLANTS, RANGE, SHOTS, type ShotKind } from '../species.ts';
import type { Field, Lane, Plant } from '../state.ts';
import { playVariant } from './feedback.ts';
import { releaseFirefly } from './fireflies.ts';

export function advancePlants(field: Field, ctx: Context, laneIndex: number): void {
  const lane = field.lanes[laneIndex];
  const haste = field.time < field.tonicUntil ? 2 : 1;
  for (let column = 0; column < COLUMNS; column++) {
    const plant = lane.plants[column];
    if (!plant) continue;
    const { period, shot } = PLANTS[plant.kind];
    const rested = (field.time - plant.actedAt) * haste;
    if (shot && rested >= period && shoot(lane, plant, columnX(column), shot)) {
      plant.actedAt = field.time;
      playVariant(ctx, 'puff');
    } else if (plant.kind === 'glowbell' && rested * plant.level >= period) {
      plant.actedAt = field.time;
      releaseFirefly(field, { x: columnX(column) + 12, y: groundY(laneIndex) - 24 });
    }
  }
}

/** Whether there was anything to shoot at. */
function shoot(lane: Lane, { level }: Plant, x: number, kind: ShotKind): boolean {
  const target = lane.pests.find((pest) => pest.x > x);
  if (!target || target.x > Math.min(x + RANGE, SCREEN.width)) return false;
  const { speed, damage, splash } = SHOTS[kind];
  // A lob is aimed at where the pest will be when it comes down.
  const meeting = x + ((target.x - x) * speed) / (speed + 0.7 * PESTS[target.kind].speed);
  const to = splash > 0 ? Math.max(meeting, x + 30) : x + RANGE;
  lane.shots.push({ kind, x, from: x, to, damage: damage * level ** 1.25 });
  return true;
}
