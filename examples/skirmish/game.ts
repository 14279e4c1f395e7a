// A small real-time strategy game with a desync in it. docs/desyncs.md walks through the hunt.
import { type Context, defineGame } from 'retick';
import { THINKS_EVERY, think } from './computer.ts';
import { draw } from './draw.ts';
import { fight, move, order } from './units.ts';
import { HEIGHT, muster, type Point, WIDTH, type World } from './world.ts';

/** `fault` switches the desync on, at once or from the tick `faultFrom`. */
type Params = { fault?: boolean; faultFrom?: number };

/** The army gathers around the point in a spiral. */
function send({ units }: World, { x, y }: Point): void {
  for (const unit of units) {
    if (unit.team !== 'blue') continue;
    const radius = 9 * Math.sqrt(unit.id);
    const angle = 2.4 * unit.id;
    order(unit, { x: x + radius * Math.cos(angle), y: y + radius * Math.sin(angle) });
  }
}

/** What many games compare instead of the whole state: the length of the sum of all positions. */
function positionChecksum({ units }: World): number {
  const sum = (axis: 'x' | 'y'): number => units.reduce((total, unit) => total + unit[axis], 0);
  return Math.hypot(sum('x'), sum('y'));
}

export default defineGame({
  name: 'skirmish',
  version: '1.0.0',
  screen: { width: WIDTH, height: HEIGHT },

  setup({ params }: Context<Params>): World {
    const faultFrom = params.fault ? (params.faultFrom ?? 0) : Number.POSITIVE_INFINITY;
    return { tick: 0, units: muster(), kills: { blue: 0, red: 0 }, faultFrom };
  },

  update(world, ctx) {
    world.tick = ctx.tick;
    for (const input of ctx.inputs) if (input.type === 'pointerdown') send(world, input);
    for (const unit of world.units) {
      move(unit);
      fight(unit, world, ctx.random);
    }
    if (ctx.tick % THINKS_EVERY === 0) think(world);
  },

  draw,
  result: (world) => ({ ...world.kills, checksum: positionChecksum(world) }),
});
