import type { Game, View } from './game.ts';

/** Takes any call or property, as a canvas context does, and draws nothing. */
function nullObject(known: Record<PropertyKey, unknown>): unknown {
  return new Proxy(() => {}, {
    get(_, key) {
      if (key in known) return known[key];
      if (key === Symbol.toPrimitive) return () => 0;
      if (key === Symbol.iterator) return () => [].values();
      return typeof key === 'symbol' || key === 'then' ? undefined : ANYTHING;
    },
    set: (_, key, value) => known === NOTHING_KNOWN || Reflect.set(known, key, value),
    apply: () => ANYTHING,
  });
}
const NOTHING_KNOWN = {};
const ANYTHING = nullObject(NOTHING_KNOWN);

export function screenOf(game: Game): { width: number; height: number } {
  return game.screen ?? { width: 800, height: 600 };
}

/** A canvas for a run with no screen. */
export function nullCanvas(game: Game): HTMLCanvasElement {
  const canvas = nullObject({ ...screenOf(game), getContext: () => context });
  const context = nullObject({ canvas, measureText: () => nullObject({ width: 0 }) });
  return canvas as HTMLCanvasElement;
}

export function createView(canvas: HTMLCanvasElement, alpha: number, local: unknown): View {
  return {
    canvas,
    alpha,
    local,
    get context() {
      return canvas.getContext('2d') as CanvasRenderingContext2D;
    },
  };
}
