import { HEIGHT, KINDS, type Point, type Team, type Unit, WIDTH } from './world.ts';

export const CELL = 20;
export const COLUMNS = WIDTH / CELL;
export const ROWS = HEIGHT / CELL;

/** What the computer player can see. It fills this before it thinks, and clears it afterwards. */
export const fog = new Uint8Array(COLUMNS * ROWS);

export function cellOf({ x, y }: Point): number {
  return Math.floor(y / CELL) * COLUMNS + Math.floor(x / CELL);
}

/** Calls `visit` for each cell that some unit of the team can see. */
export function forCellsInSight(units: Unit[], team: Team, visit: (cell: number) => void): void {
  for (const unit of units) {
    if (unit.team !== team) continue;
    const reach = KINDS[unit.kind].sight / CELL;
    const column = Math.floor(unit.x / CELL);
    const row = Math.floor(unit.y / CELL);
    const lastRow = Math.min(ROWS - 1, Math.floor(row + reach));
    for (let y = Math.max(0, Math.ceil(row - reach)); y <= lastRow; y++) {
      const half = Math.floor(Math.sqrt(reach * reach - (y - row) * (y - row)));
      const lastColumn = Math.min(COLUMNS - 1, column + half);
      for (let x = Math.max(0, column - half); x <= lastColumn; x++) visit(y * COLUMNS + x);
    }
  }
}
