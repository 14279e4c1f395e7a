// Where things are, in screen units. Input arrives in these units whatever the canvas's real size.

export type Point = { x: number; y: number };
export type Box = Point & { width: number; height: number };
export type Plot = { lane: number; column: number };

export const SCREEN = { width: 1120, height: 660 };
export const LANES = 5;
export const COLUMNS = 9;
export const BEDS: Box = { x: 140, y: 152, width: 864, height: 410 };
const PLOT_WIDTH = BEDS.width / COLUMNS;
export const LANE_HEIGHT = BEDS.height / LANES;
export const LANTERN_X = 84;
export const JAR: Point = { x: 44, y: 614 };

export const columnX = (column: number): number => BEDS.x + (column + 0.5) * PLOT_WIDTH;
export const columnAt = (x: number): number => Math.floor((x - BEDS.x) / PLOT_WIDTH);
/** The line that things stand on. */
export const groundY = (lane: number): number => BEDS.y + lane * LANE_HEIGHT + 56;

export const cardBox = (index: number): Box => box(146 + index * 96, 574, 88, 78);
export const potBox = (index: number): Box => box(752 + index * 64, 570, 64, 84);
export const SHOP_BOX = box(972, 574, 136, 78);
export const PAUSE_BOX = box(1062, 14, 44, 44);

export function box(x: number, y: number, width: number, height: number): Box {
  return { x, y, width, height };
}

export function middleOf({ x, y, width, height }: Box): Point {
  return { x: x + width / 2, y: y + height / 2 };
}

export function contains({ x, y, width, height }: Box, point: Point | null): boolean {
  return !!point && point.x >= x && point.x < x + width && point.y >= y && point.y < y + height;
}

export function plotAt(point: Point | null): Plot | undefined {
  if (!point || !contains(BEDS, point)) return undefined;
  return { lane: Math.floor((point.y - BEDS.y) / LANE_HEIGHT), column: columnAt(point.x) };
}

export function plotMiddle({ lane, column }: Plot): Point {
  return { x: columnX(column), y: groundY(lane) - 18 };
}
