// A screen that notes what is drawn on it, as data that the HTML report paints again.

import { defined } from '../../format/assert.ts';
import type { Game } from '../../run/game.ts';
import { screenOf } from '../../run/view.ts';
import type { CanvasObject, DisplayList, DrawCommand } from '../history.ts';
import { markForeign } from './heap/hidden.ts';
import { blankScreen, type Screen } from './runs/drawing.ts';

const MAX_COMMANDS = 40_000;
const MAKERS = /^create((Linear|Radial|Conic)Gradient|Pattern)$/;

export class DisplayListScreen implements Screen {
  readonly canvas: HTMLCanvasElement;
  readonly globals: Record<string, unknown>;
  private readonly canvasObjects = new WeakMap<object, CanvasObject>();
  private readonly main: CanvasObject;
  private readonly blank: CanvasRenderingContext2D;
  private isCapturing = false;

  constructor(game: Game) {
    const { width, height } = screenOf(game);
    const { canvas, globals } = blankScreen(game);
    this.blank = canvas.getContext('2d') as CanvasRenderingContext2D;
    this.canvas = this.makeCanvas(width, height) as HTMLCanvasElement;
    this.main = defined(this.canvasObjects.get(this.canvas), 'each canvas is noted as it is made');
    const screen = this;
    this.globals = {
      ...globals,
      Path2D: function Path2D(...values: unknown[]) {
        return screen.pen({ maker: 'Path2D', values, commands: [] });
      },
      OffscreenCanvas: function OffscreenCanvas(...size: [number, number]) {
        return screen.makeCanvas(...size);
      },
      document: { createElement: () => this.makeCanvas(300, 150) },
    };
  }

  /** What `draw` paints, with every sprite and gradient that it uses. */
  displayList(draw: () => void): DisplayList {
    this.main.commands = [];
    this.isCapturing = true;
    draw();
    this.isCapturing = false;
    const ids = new Map([[this.main, 0]]);
    const encode = (value: unknown): unknown => {
      if (Array.isArray(value)) return value.map(encode);
      if (typeof value === 'number') return Math.round(value * 1000) / 1000;
      if (Object(value) !== value) return typeof value === 'bigint' ? null : value;
      const canvasObject = this.canvasObjects.get(value as object);
      if (canvasObject && !ids.has(canvasObject)) ids.set(canvasObject, ids.size);
      return canvasObject ? { id: ids.get(canvasObject) } : null;
    };
    const displayList: DisplayList = [];
    for (const { maker, values, commands } of ids.keys()) {
      displayList.push({
        maker,
        values: values.map(encode),
        commands: encode(commands) as DrawCommand[],
      });
    }
    return displayList;
  }

  private makeCanvas(width: number, height: number): object {
    const canvasObject: CanvasObject = { maker: 'canvas', values: [width, height], commands: [] };
    const sizeProperty = (index: number): PropertyDescriptor => ({
      get: () => canvasObject.values[index],
      set(length) {
        canvasObject.values[index] = length;
        canvasObject.commands = [];
      },
    });
    const canvas = { style: {}, getContext: () => context };
    const context = this.pen(canvasObject, { canvas });
    Object.defineProperties(canvas, { width: sizeProperty(0), height: sizeProperty(1) });
    this.canvasObjects.set(markForeign(canvas), canvasObject);
    return canvas;
  }

  private pen(canvasObject: CanvasObject, known: Record<string, unknown> = {}): object {
    const add = (command: DrawCommand): void => {
      const isKept = canvasObject !== this.main || this.isCapturing;
      if (isKept && canvasObject.commands.length < MAX_COMMANDS)
        canvasObject.commands.push(command);
    };
    const pen = new Proxy(known, {
      get: (_, name) => {
        if (typeof name === 'symbol' || name in known) return Reflect.get(known, name);
        return (...values: unknown[]) => {
          if (MAKERS.test(name)) return this.pen({ maker: name, values, commands: [] });
          add([name, true, values]);
          return Reflect.get(this.blank, name)(...values);
        };
      },
      set(_, name, value) {
        add([String(name), false, [value]]);
        return Reflect.set(known, name, value);
      },
    });
    this.canvasObjects.set(markForeign(pen), canvasObject);
    return pen;
  }
}
