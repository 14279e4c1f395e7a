import type { Context, Game } from 'retick';
import { ARENA, draw, SHIP_RADIUS } from './draw.ts';

/** What a player holds down is the sum of these. */
export const Button = { left: 1, right: 2, thrust: 4, fire: 8 } as const;

type Body = { x: number; y: number; vx: number; vy: number };
export type Ship = Body & { angle: number; buttons: number; reload: number; score: number };
export type State = { ships: Ship[]; shots: Shot[] };
type Local = { fault?: boolean };

const RELOAD_TICKS = 18;
const SHOT_SPEED = 7;
const DRAG = 0.985;

export class Shot {
  readonly owner: Ship;
  x: number;
  y: number;
  vx: number;
  vy: number;
  ticksLeft = 70;

  constructor(owner: Ship, angle: number) {
    this.owner = owner;
    this.x = owner.x;
    this.y = owner.y;
    this.vx = Math.cos(angle) * SHOT_SPEED;
    this.vy = Math.sin(angle) * SHOT_SPEED;
  }

  hits(ship: Ship): boolean {
    return ship !== this.owner && Math.hypot(ship.x - this.x, ship.y - this.y) < SHIP_RADIUS;
  }
}

function move(body: Body): void {
  body.x = (body.x + body.vx + ARENA.width) % ARENA.width;
  body.y = (body.y + body.vy + ARENA.height) % ARENA.height;
}

function steer(ship: Ship): void {
  if (ship.buttons & Button.left) ship.angle -= 0.07;
  if (ship.buttons & Button.right) ship.angle += 0.07;
  const thrust = ship.buttons & Button.thrust ? 0.12 : 0;
  ship.vx = (ship.vx + Math.cos(ship.angle) * thrust) * DRAG;
  ship.vy = (ship.vy + Math.sin(ship.angle) * thrust) * DRAG;
}

function fire(state: State, ship: Ship, ctx: Context<unknown, Local>): void {
  state.shots.push(new Shot(ship, ship.angle + (Math.random() - 0.5) * 0.1));
  // The planted desync: a setting of one machine reaches the state.
  ship.reload = ctx.local.fault ? RELOAD_TICKS - 1 : RELOAD_TICKS;
}

function shipAt(x: number, angle: number): Ship {
  return { x, y: ARENA.height / 2, vx: 0, vy: 0, angle, buttons: 0, reload: 0, score: 0 };
}

export default {
  name: 'duel',
  screen: ARENA,
  // A snapshot can hold only the classes that are named here.
  types: { Shot: { class: Shot } },
  setup: (): State => ({ ships: [shipAt(160, 0), shipAt(ARENA.width - 160, Math.PI)], shots: [] }),
  update(state, ctx) {
    for (const input of ctx.inputs) {
      if (input.type !== 'command') continue;
      const { seat, buttons } = input.data as { seat: number; buttons: number };
      state.ships[seat].buttons = buttons;
    }
    for (const ship of state.ships) {
      steer(ship);
      move(ship);
      if (ship.reload > 0) ship.reload--;
      else if (ship.buttons & Button.fire) fire(state, ship, ctx);
    }
    for (const shot of state.shots) {
      move(shot);
      shot.ticksLeft--;
      if (!state.ships.some((ship) => shot.hits(ship))) continue;
      shot.owner.score++;
      shot.ticksLeft = 0;
    }
    state.shots = state.shots.filter((shot) => shot.ticksLeft > 0);
  },
  draw,
  result: (state) => state.ships.map((ship) => ship.score),
} satisfies Game<State, unknown, unknown, Local>;
