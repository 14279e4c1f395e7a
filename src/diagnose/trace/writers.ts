// Which line gave a field of the state the value that it has after a tick.
import type { Place } from '../../run/game.ts';
import { MAIN_STREAM } from '../../sources/random.ts';
import type { TrailStep } from '../../state/diff.ts';
import { type Pictured, pictureOf } from '../../state/picture.ts';
import { isOutside } from '../heap/hidden.ts';
import { stepOfTick, type Trial } from '../runs/trial.ts';
import { inDependency } from '../subject.ts';
import type { Timeline } from './timeline.ts';
import { ANY_KEY, lastWriter, type Target, writesOf } from './touches.ts';
import type { Log } from './tracer.ts';

/** What a run has after a tick: all that its hash counts. */
export type Still = { state: Pictured; rolls: Record<string, number> };

export function stillOf({ simulation }: Trial): Still {
  const { state, game, generators } = simulation;
  return { state: pictureOf(state, game.types), rolls: generators.positions() };
}

type Taking = { step: number; frames: Place[] };

/** One tick of an instrumented run, with what came just before it. */
export type Watched = {
  run: Timeline;
  still: Still;
  outcome: string;
  /** The tick's own log first. */
  logs: { step: number; log: Log }[];
  /** For each stream, the calls behind each number that was taken from it. */
  rolls: Map<string, Taking[]>;
};

export async function watchTick(run: Timeline, tick: number): Promise<Watched> {
  const step = stepOfTick(tick);
  const trial = await run.goTo(step - 1);
  const before = await run.logStep();
  const logs = [
    { step, log: await run.logStep() },
    { step: step - 1, log: before },
  ];
  const still = stillOf(trial);
  const rolls: Watched['rolls'] = new Map();
  for (const name of Object.keys(still.rolls)) {
    const stream = trial.simulation.generators.get(name);
    const own = logs
      .toReversed()
      .flatMap(({ step, log }) =>
        log.rolls
          .filter(({ generator }) => generator === stream)
          .map(({ stack }) => ({ step, frames: run.side.subject.framesIn(stack) })),
      );
    rolls.set(name, own);
  }
  return { run, still, outcome: trial.outcome, logs, rolls };
}

/** The tick's first use of `process` or of one of Node's modules. */
export function outsideRead({ run, logs: [{ step, log }] }: Watched): Place | undefined {
  const touches = [...log.touches.values()].flat().sort((a, b) => a.index - b.index);
  const first = touches.findIndex(({ object }) => isOutside(object));
  // A bundler's getters stand between the game and a module, and have no place of their own.
  const own = touches.slice(0, first + 1).findLast(({ site }) => run.placeIn(step, site.offset));
  return own && run.placeIn(step, own.site.offset);
}

/** `order` is small for what was written early. */
export type Written = { place: Place; order: number };

export function writerOfField(
  trail: readonly TrailStep[],
  expected: Watched | undefined,
  actual: Watched | undefined,
): Written | undefined {
  const [first, second] = [expected, actual].map((watched, side) => {
    const targets = trail.flatMap((step) => targetOf(step, side));
    const writes = (watched?.logs ?? []).flatMap(({ step, log }) => {
      const write = lastWriter(log, targets);
      const place = write && watched?.run.placeIn(step, write.offset);
      if (!write || !place) return [];
      const { index, object, key, site } = write.touch;
      const sites = writesOf(log, { holder: object, key }).map((touch) => touch.site);
      return { place, order: step * 2 ** 24 + index, site, sites };
    });
    return { last: writes[0], drawn: writes.find(({ place }) => place.phase === 'draw') };
  });
  if (Boolean(first.drawn) !== Boolean(second.drawn)) return first.drawn ?? second.drawn;
  // Where one run wrote the field once more than the other, that write is the news.
  const wentOn = second.last && first.last?.sites.includes(second.last.site);
  return wentOn && first.last.site !== second.last.site ? first.last : (second.last ?? first.last);
}

function targetOf({ expected, actual, keys }: TrailStep, side: number): Target[] {
  const { source, type } = side === 0 ? expected : actual;
  if (!source) return [];
  const key = keys[side];
  const isWhole = key === -1 || (type !== 'Object' && (key === 'length' || key === 'size'));
  const isKeyed = source instanceof Map || source instanceof Set;
  const byPosition = isKeyed && typeof key === 'number' && !source.has(key);
  return [{ holder: source, key: isWhole || byPosition ? ANY_KEY : key }];
}

/** The first call that took a number in one run and not in the other. */
export function takerOfRolls(
  stream: string,
  expected: Watched | undefined,
  actual: Watched | undefined,
): Place | undefined {
  const rollsOf = (watched: Watched | undefined): Taking[] => watched?.rolls.get(stream) ?? [];
  const text = (value: unknown): string => JSON.stringify(value);
  if (!expected || !actual) {
    const only = expected ?? actual;
    const lines = new Set(rollsOf(only).map(({ frames }) => text(frames[0])));
    return only && lines.size === 1 ? placeOf(only, rollsOf(only)[0]) : undefined;
  }
  const [fewer, more] = [expected, actual].sort((a, b) => rollsOf(a).length - rollsOf(b).length);
  const extra = rollsOf(more).find((roll, index) => text(roll) !== text(rollsOf(fewer)[index]));
  return extra && placeOf(more, extra);
}

function placeOf({ run }: Watched, { step, frames }: Taking): Place | undefined {
  return run.inPhase(step, frames.find((frame) => !inDependency(frame)) ?? frames[0]);
}

/** A generator as the game's code names it. */
export function streamPath(name: string): string {
  if (name !== MAIN_STREAM && !name.startsWith('/')) return name;
  return `ctx.random${name.replace(/\/("(?:[^"\\]|\\.)*")/g, '.stream($1)')}`;
}
