import { FORMAT_VERSION } from '../../../format/versions.ts';
import { RecordingJournal } from '../../../journal/recording.ts';
import { Mt19937 } from '../../../portable/mt19937.ts';
import type { Game } from '../../../run/game.ts';
import { type ExternalIo, RunGlobals } from '../../../run/run-globals.ts';
import type { Simulation } from '../../../run/simulation.ts';
import { createView, nullCanvas } from '../../../run/view.ts';
import { within } from '../../../sources/deterministic-globals.ts';
import { memorySaves } from '../../../sources/saves.ts';
import { systemZone } from '../../../sources/zone.ts';
import { markForeign } from '../heap/hidden.ts';

/** What `draw` gets in place of a browser. */
export interface Screen {
  readonly canvas: HTMLCanvasElement;
  /** Null objects for the browser's globals, by name. */
  readonly globals: Record<string, unknown>;
}

const BROWSER_FUNCTIONS =
  `Audio AudioContext DOMMatrix HTMLCanvasElement HTMLImageElement Image ImageData
  OffscreenCanvas Path2D getComputedStyle matchMedia requestAnimationFrame`.split(/\s+/);
const BROWSER_OBJECTS = ['document', 'localStorage', 'location', 'navigator', 'window'];
const BROWSER_NUMBERS = { devicePixelRatio: 1, innerWidth: 1280, innerHeight: 720 };

const BUSY_METHODS =
  `arc beginPath clearRect closePath drawImage ellipse fill fillRect fillText lineTo moveTo
  rect restore rotate save scale setTransform stroke strokeRect translate`.split(/\s+/);
const BUSY_STYLES = ['fillStyle', 'strokeStyle', 'lineWidth', 'globalAlpha', 'font'];

export function blankScreen(game: Game): Screen {
  const canvas = nullCanvas(game);
  const context = markForeign(quickened(canvas.getContext('2d') as object));
  canvas.getContext = (() => context) as never;
  // An arrow function cannot be called with `new`.
  function make(): unknown {
    return nullCanvas(game);
  }
  const globals = Object.fromEntries([
    ...BROWSER_FUNCTIONS.map((name) => [name, make]),
    ...BROWSER_OBJECTS.map((name) => [name, make()]),
  ]);
  return { canvas, globals: { ...globals, ...BROWSER_NUMBERS } };
}

/** The null canvas is a Proxy, through which a busy `draw` takes many times as long as `update`. */
function quickened(nullObject: object): object {
  const own = (value: unknown): PropertyDescriptor => ({ value, writable: true });
  const methods = BUSY_METHODS.map((name) => [name, own(() => {})]);
  const styles = BUSY_STYLES.map((name) => [name, own(Reflect.get(nullObject, name))]);
  return Object.create(nullObject, Object.fromEntries([...methods, ...styles]));
}

/** The browser's globals that the code mentions and this process lacks. */
export function missingGlobals(code: string): string[] {
  const names = [...BROWSER_FUNCTIONS, ...BROWSER_OBJECTS, ...Object.keys(BROWSER_NUMBERS)];
  return names.filter((name) => !(name in globalThis) && new RegExp(`\\b${name}\\b`).test(code));
}

function nativeIo(): ExternalIo {
  return { journal: new RecordingJournal(), saves: memorySaves, zone: systemZone };
}

export type Frames = { count: number; alpha: number; startTime: number; tickMs: number };

/**
 * Calls `draw` with random numbers and a clock that follow from the tick. In play it gets the real
 * ones, but a run must do the same each time that it is repeated.
 */
export function drawFrames(
  simulation: Simulation,
  screen: Screen,
  missing: readonly string[],
  { count, alpha, startTime, tickMs }: Frames,
): void {
  const { game, tick } = simulation;
  const runGlobals = new RunGlobals(
    { startTime, formatVersion: FORMAT_VERSION },
    new Mt19937(tick + 1),
    nativeIo,
  );
  for (const name of missing) Reflect.set(globalThis, name, screen.globals[name]);
  try {
    for (let frame = 0; frame < count; frame++) {
      const view = createView(screen.canvas, (alpha + frame) / count, simulation.local);
      runGlobals.setElapsed((tick + view.alpha) * tickMs);
      simulation.replaced.during(() =>
        within(runGlobals, () => game.draw?.(simulation.state, view)),
      );
    }
  } finally {
    for (const name of missing) Reflect.deleteProperty(globalThis, name);
  }
}
