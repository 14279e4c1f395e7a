import type { Random } from 'retick';
import {
  ARMY,
  distance,
  HEIGHT,
  KINDS,
  type Point,
  post,
  type Unit,
  WIDTH,
  type World,
} from './world.ts';

/** A unit that stands still takes this many ticks to move off. */
const STARTING_TICKS = 23;
const RELOAD_TICKS = 24;
const SHOT_TICKS = 4;

export function order(unit: Unit, { x, y }: Point): void {
  if (distance(unit, unit.target) === 0) unit.delay = STARTING_TICKS;
  unit.target = { x: within(x, WIDTH), y: within(y, HEIGHT) };
}

function within(value: number, size: number): number {
  return Math.min(size - 1, Math.max(0, value));
}

export function move(unit: Unit): void {
  if (unit.delay > 0 && --unit.delay > 0) return;
  const left = distance(unit, unit.target);
  const { speed } = KINDS[unit.kind];
  if (left <= speed) {
    unit.x = unit.target.x;
    unit.y = unit.target.y;
  } else {
    unit.x += ((unit.target.x - unit.x) * speed) / left;
    unit.y += ((unit.target.y - unit.y) * speed) / left;
  }
}

/** Units take turns to fire, so that each tick costs about the same. */
export function fight(unit: Unit, world: World, random: Random): void {
  const phase = (world.tick + unit.id) % RELOAD_TICKS;
  if (phase === SHOT_TICKS) unit.shot = null;
  if (phase !== 0) return;
  const { range, damage } = KINDS[unit.kind];
  const enemy = world.units.find(
    (other) => other.team !== unit.team && distance(unit, other) < range,
  );
  if (!enemy) return;
  unit.shot = { x: enemy.x, y: enemy.y };
  enemy.health -= damage + random.int(damage);
  if (enemy.health > 0) return;
  world.kills[unit.team]++;
  const home = post(enemy.team, enemy.id % ARMY);
  Object.assign(enemy, home, { target: home, health: KINDS[enemy.kind].health });
}
