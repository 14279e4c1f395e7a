// A screen that notes what is drawn on it, as data that the HTML report paints again.
import type { Game } from '../../run/game.ts';
import { screenOf } from '../../run/view.ts';
import { markForeign } from './heap/hidden.ts';
import { blankScreen, type Screen } from './runs/drawing.ts';

/** A call with its arguments, or a property with its value. `{ id }` refers to a `Thing`. */
type Stroke = [name: string, isCall: boolean, values: unknown[]];

/** A canvas, or something to draw with. `maker` is a class, or a method such as `createPattern`. */
type Thing = { maker: string; values: unknown[]; strokes: Stroke[] };

/** The screen is the first thing. */
export type Sketch = Thing[];

const MAX_STROKES = 40_000;
const MAKERS = /^create((Linear|Radial|Conic)Gradient|Pattern)$/;

export class SketchScreen implements Screen {
  readonly canvas: HTMLCanvasElement;
  readonly globals: Record<string, unknown>;
  private readonly things = new WeakMap<object, Thing>();
  private readonly main: Thing;
  private readonly blank: CanvasRenderingContext2D;
  private isSketching = false;

  constructor(game: Game) {
    const { width, height } = screenOf(game);
    const { canvas, globals } = blankScreen(game);
    this.blank = canvas.getContext('2d') as CanvasRenderingContext2D;
    this.canvas = this.makeCanvas(width, height) as HTMLCanvasElement;
    this.main = this.things.get(this.canvas) as Thing;
    const screen = this;
    this.globals = {
      ...globals,
      Path2D: function Path2D(...values: unknown[]) {
        return screen.pen({ maker: 'Path2D', values, strokes: [] });
      },
      OffscreenCanvas: function OffscreenCanvas(...size: [number, number]) {
        return screen.makeCanvas(...size);
      },
      document: { createElement: () => this.makeCanvas(300, 150) },
    };
  }

  /** What `draw` paints, with every sprite and gradient that it uses. */
  sketch(draw: () => void): Sketch {
    this.main.strokes = [];
    this.isSketching = true;
    draw();
    this.isSketching = false;
    const ids = new Map([[this.main, 0]]);
    const encode = (value: unknown): unknown => {
      if (Array.isArray(value)) return value.map(encode);
      if (typeof value === 'number') return Math.round(value * 1000) / 1000;
      if (Object(value) !== value) return typeof value === 'bigint' ? null : value;
      const thing = this.things.get(value as object);
      if (thing && !ids.has(thing)) ids.set(thing, ids.size);
      return thing ? { id: ids.get(thing) } : null;
    };
    const sketch: Sketch = [];
    for (const { maker, values, strokes } of ids.keys()) {
      sketch.push({ maker, values: values.map(encode), strokes: encode(strokes) as Stroke[] });
    }
    return sketch;
  }

  private makeCanvas(width: number, height: number): object {
    const thing: Thing = { maker: 'canvas', values: [width, height], strokes: [] };
    const side = (index: number): PropertyDescriptor => ({
      get: () => thing.values[index],
      set(length) {
        thing.values[index] = length;
        thing.strokes = [];
      },
    });
    const canvas = { style: {}, getContext: () => context };
    const context = this.pen(thing, { canvas });
    Object.defineProperties(canvas, { width: side(0), height: side(1) });
    this.things.set(markForeign(canvas), thing);
    return canvas;
  }

  private pen(thing: Thing, known: Record<string, unknown> = {}): object {
    const add = (stroke: Stroke): void => {
      const isKept = thing !== this.main || this.isSketching;
      if (isKept && thing.strokes.length < MAX_STROKES) thing.strokes.push(stroke);
    };
    const pen = new Proxy(known, {
      get: (_, name) => {
        if (typeof name === 'symbol' || name in known) return Reflect.get(known, name);
        return (...values: unknown[]) => {
          if (MAKERS.test(name)) return this.pen({ maker: name, values, strokes: [] });
          add([name, true, values]);
          return Reflect.get(this.blank, name)(...values);
        };
      },
      set(_, name, value) {
        add([String(name), false, [value]]);
        return Reflect.set(known, name, value);
      },
    });
    this.things.set(markForeign(pen), thing);
    return pen;
  }
}
