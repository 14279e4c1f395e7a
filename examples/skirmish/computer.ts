import { cellOf, fog, forCellsInSight } from './fog.ts';
import { order } from './units.ts';
import { distance, type Point, type Unit, type World } from './world.ts';

export const THINKS_EVERY = 9;
const HUNTING_RANGE = 115;

/** Red's tanks hunt what red can see nearby. Everything else marches west. */
export function think({ units }: World): void {
  forCellsInSight(units, 'red', (cell) => {
    fog[cell] = 1;
  });
  const enemies = units.filter((unit) => unit.team === 'blue');
  for (const unit of units) {
    if (unit.team !== 'red') continue;
    const prey = unit.kind === 'tank' ? nearestSeen(unit, enemies) : undefined;
    order(unit, prey ?? { x: 60, y: unit.y });
  }
  fog.fill(0);
}

function nearestSeen(hunter: Unit, enemies: Unit[]): Point | undefined {
  let nearest: Unit | undefined;
  let least = HUNTING_RANGE;
  for (const enemy of enemies) {
    const away = distance(hunter, enemy);
    if (away < least && fog[cellOf(enemy)] === 1) {
      nearest = enemy;
      least = away;
    }
  }
  return nearest;
}
