export const WIDTH = 800;
export const HEIGHT = 600;

export type Point = { x: number; y: number };
export type Team = 'blue' | 'red';

export const KINDS = {
  scout: { health: 30, speed: 1.5, sight: 90, range: 30, damage: 2 },
  soldier: { health: 50, speed: 0.6, sight: 60, range: 40, damage: 5 },
  tank: { health: 160, speed: 0.9, sight: 70, range: 55, damage: 16 },
};

export type Unit = Point & {
  id: number;
  kind: keyof typeof KINDS;
  team: Team;
  health: number;
  /** Where it is going. */
  target: Point;
  /** Ticks until it moves off. */
  delay: number;
  /** Where its last shot went, for a few ticks. */
  shot: Point | null;
};

export type World = {
  tick: number;
  units: Unit[];
  kills: Record<Team, number>;
  /** The fault is on from this tick. */
  faultFrom: number;
};

const SOLDIERS = 80;
const TANKS = 14;
const FILE_LENGTH = 20;

export function distance(from: Point, to: Point): number {
  const across = to.x - from.x;
  const down = to.y - from.y;
  return Math.sqrt(across * across + down * down);
}

/** Where the nth unit of a team starts, and comes back when it has fallen. */
export function post(team: Team, nth: number): Point {
  const side = (x: number): number => (team === 'blue' ? x : WIDTH - x);
  if (nth < SOLDIERS) {
    return { x: side(40 + 22 * Math.floor(nth / FILE_LENGTH)), y: 72 + 24 * (nth % FILE_LENGTH) };
  }
  if (nth < SOLDIERS + TANKS) return { x: side(160), y: 53 + 38 * (nth - SOLDIERS) };
  // Blue's scout has crept up close to the end of red's line.
  return team === 'blue' ? { x: 540, y: 12 } : { x: 560, y: 580 };
}

export const ARMY = SOLDIERS + TANKS + 1;

export function muster(): Unit[] {
  return Array.from({ length: 2 * ARMY }, (_, id): Unit => {
    const team = id < ARMY ? 'blue' : 'red';
    const nth = id % ARMY;
    const kind = nth < SOLDIERS ? 'soldier' : nth < SOLDIERS + TANKS ? 'tank' : 'scout';
    const { health } = KINDS[kind];
    const start = post(team, nth);
    return { id, kind, team, health, ...start, target: start, delay: 0, shot: null };
  });
}
