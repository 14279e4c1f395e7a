// What the HTML report shows of two runs: plain data, which it paints again.

/** A call with its arguments, or a property with its value. `{ id }` refers to a `CanvasObject`. */
export type DrawCommand = [name: string, isCall: boolean, values: unknown[]];
/** A canvas, or something to draw with. `maker` is a class, or a method such as `createPattern`. */
export type CanvasObject = { maker: string; values: unknown[]; commands: DrawCommand[] };
/** The screen is the first object. */
export type DisplayList = CanvasObject[];

/** How two runs went on around the tick at which they diverged. */
export type DivergenceHistory = {
  /** How many fields differ after each tick. */
  counts: [tick: number, fields: number][];
  frames: { tick: number; displayLists: (DisplayList | null)[] }[];
};
