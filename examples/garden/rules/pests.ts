import type { Context } from 'retick';
import { COLUMNS, columnAt, columnX, groundY, LANTERN_X } from '../layout.ts';
import { PESTS } from '../species.ts';
import { type Field, type Lane, type Pest, type Plant, SECOND } from '../state.ts';
import { addEffect, playVariant } from './feedback.ts';

const BITE_TICKS = 50;
const PLANT_RADIUS = 20;
const PRICK = 3;
/** Less health than this is only rounding: six sixths taken from 1 leave 1.7e-16. */
const LEAST_HEALTH = 1e-9;

export function hurt(field: Field, pest: Pest, damage: number): void {
  pest.health -= damage / (PESTS[pest.kind].health * field.toughness);
  if (pest.health < LEAST_HEALTH) pest.health = 0;
  pest.hurtAt = field.time;
}

export function advancePests(field: Field, ctx: Context, laneIndex: number): void {
  const lane = field.lanes[laneIndex];
  const { pests } = lane;
  for (let i = pests.length - 1; i >= 0; i--) {
    const pest = pests[i];
    if (pest.health <= 0) defeat(field, ctx, pest, laneIndex);
    else if (pest.x <= LANTERN_X) breach(field, ctx, laneIndex);
    else {
      crawl(field, ctx, pest, laneIndex);
      continue;
    }
    pests.splice(i, 1);
  }
  // Pests overtake each other slowly, so the order need not be mended on every tick.
  if (field.time % 20 === laneIndex) pests.sort((a, b) => a.x - b.x);
}

function crawl(field: Field, ctx: Context, pest: Pest, laneIndex: number): void {
  const { speed, bite, reach } = PESTS[pest.kind];
  const lane = field.lanes[laneIndex];
  const column = bite > 0 ? blockedAt(lane, pest.x - reach) : -1;
  if (column < 0) {
    pest.x -= field.time < pest.slowUntil ? speed / 2 : speed;
  } else if ((field.time + pest.id) % BITE_TICKS === 0) {
    const plant = lane.plants[column] as Plant;
    plant.health -= bite;
    if (plant.kind === 'bristle') hurt(field, pest, PRICK * plant.level);
    playVariant(ctx, 'nibble');
    if (plant.health > 0) return;
    lane.plants[column] = null;
    addEffect(field, 'soil', { x: columnX(column), y: groundY(laneIndex) });
  }
}

/** The column of the plant that a mouth at `x` touches, or -1. */
function blockedAt({ plants }: Lane, x: number): number {
  const column = columnAt(x);
  if (column < 0 || column >= COLUMNS || !plants[column]) return -1;
  return Math.abs(x - columnX(column)) <= PLANT_RADIUS ? column : -1;
}

function defeat(field: Field, ctx: Context, { kind, x }: Pest, laneIndex: number): void {
  field.score += PESTS[kind].score;
  field.defeated++;
  addEffect(field, 'poof', { x, y: groundY(laneIndex) - (kind === 'dustwing' ? 40 : 12) });
  playVariant(ctx, 'pop');
}

/** A crowd that arrives together puts out one flame, not one each. */
function breach(field: Field, ctx: Context, laneIndex: number): void {
  const lane = field.lanes[laneIndex];
  if (field.time - lane.breachedAt < SECOND) return;
  lane.breachedAt = field.time;
  field.light = Math.max(0, field.light - 1);
  addEffect(field, 'snuff', { x: LANTERN_X, y: groundY(laneIndex) - 30 });
  ctx.audio.play('snuff');
}
