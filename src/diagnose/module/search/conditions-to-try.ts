// Which conditions are worth a run, and in what order.
import { toJson } from '../../../format/json.ts';
import { isPlainObject } from '../../../format/values.ts';
import { isTreeNode, type StateTree } from '../../../state/tree.ts';
import type { Baseline } from '../runs/baseline.ts';
import { type Condition, isEmpty } from '../runs/condition.ts';

// Drawing is slow, and most faults show soon after the frame that caused them.
const LATE_TICKS = 1800;
const EARLIER_TICKS = 3600;
// Runs that seldom find anything get about this many ticks between them.
const SPARE_TICKS = 12_000;
const MAX_REPEATS = 8;
// A restore costs about as much as the code is long, so a large game gets fewer.
const RESTORED_CHARACTERS = 3_000_000;
const RESTORES = { least: 6, most: 400 };
const GUESSES = { least: 3, most: 24 };
const COMPARISON = /\b(\w+) [!=]==? ("[\w -]*"|[1-9]\d*\b)/g;
const USES_PROMISES = /\.then\(|\bawait\b|queueMicrotask/;

/** What the recorder did, as far as the file tells. The quickest to run comes first. */
export function recordedConditions({ config, lastTick, diverged }: Baseline): Condition[] {
  const { recording } = config;
  const { local } = recording.header;
  if (!recording.draws.some(Boolean)) {
    return toJson(local) === toJson(config.condition.local ?? {}) ? [] : [{ local }];
  }
  const whole: Condition = { draws: 'recorded', local };
  const isLate = diverged && lastTick > 2 * LATE_TICKS;
  return isLate ? [{ ...whole, from: lastTick - LATE_TICKS }, whole] : [whole];
}

/** Conditions that the file says nothing of, for a game as the baseline has shown it. */
export function variedConditions(baseline: Baseline, locals: readonly unknown[]): Condition[] {
  const { config, lastTick, diverged, trial } = baseline;
  const { traceable, code } = config.debugBuild.build;
  const { usesWeakReferences, usesTimers, globals } = trial.sandbox;
  const { local } = config.condition;
  const recordedLocal = config.recording.header.local;
  const draws = trial.simulation.game.draw ? 1 : undefined;
  const played = config.recording.lastTick;
  const earlierTicks = Math.min(played, EARLIER_TICKS);
  const restores = lastTick > 0;
  const conditions: (Condition | false | undefined)[] = [
    draws && { draws, local: recordedLocal },
    ...locals.map((each) => ({ draws, local: each })),
    usesWeakReferences && diverged && { local, collects: true, from: lastTick },
    usesWeakReferences && { local, collects: true },
    { local, earlierTicks },
    Object.keys(globals).length > 0 && { local, earlierTicks, reloads: true },
    traceable && (usesTimers || USES_PROMISES.test(code)) && { local, yields: true },
    restores && diverged && { local, restoresAt: [lastTick - 1] },
    restores && { local, restoresAt: restoreTicks(lastTick, traceable ? code.length : 0) },
    !traceable && { local, reorders: true },
    draws && lastTick < SPARE_TICKS && diverged && { draws: 2, local: recordedLocal },
    draws && lastTick < SPARE_TICKS && { draws: 3, local: recordedLocal },
    played > EARLIER_TICKS && diverged && { local, earlierTicks: played },
  ];
  return conditions.filter((each): each is Condition => Boolean(each));
}

/** How many plain runs to make, for a fault that comes and goes. */
export function repeatsFor({ lastTick, diverged }: Baseline): number {
  const most = diverged ? MAX_REPEATS : 2;
  return Math.max(1, Math.min(most, Math.floor(SPARE_TICKS / (lastTick + 1))));
}

/** Spread at uneven gaps, so that they do not keep in step with the game's own cycles. */
function restoreTicks(lastTick: number, codeLength: number): number[] {
  const affordable = Math.floor(RESTORED_CHARACTERS / (codeLength + 5000));
  const count = Math.min(lastTick, RESTORES.most, Math.max(RESTORES.least, affordable));
  const goldenRatio = (1 + Math.sqrt(5)) / 2;
  const ticks = Array.from({ length: count }, (_, index) =>
    Math.floor(((index + (((index + 1) * goldenRatio) % 1)) * lastTick) / count),
  );
  return [...new Set(ticks)];
}

/** A `local` that notes which of its keys the game asks for. */
export function watchLocal(local: unknown, keys: Set<string>): object | undefined {
  if (!isEmpty(local) && !isPlainObject(local)) return undefined;
  return new Proxy(structuredClone(local ?? {}) as object, {
    get(target, key) {
      const isOwn = typeof key === 'string' && !(key in Object.prototype);
      if (isOwn && keys.size < GUESSES.most) keys.add(key);
      return Reflect.get(target, key);
    },
  });
}

/**
 * Other viewers to try: each key that the game reads, with values that it names or that are usual.
 */
export function guessLocals(keys: ReadonlySet<string>, baseline: Baseline): unknown[] {
  const { local, params } = baseline.config.recording.header;
  const words = new Set(isPlainObject(params) ? Object.values(params).flat() : []);
  const waiting: StateTree[] = [baseline.tickState.state];
  for (const value of waiting) {
    if (isTreeNode(value) && waiting.length < 1000) {
      waiting.push(...value.values.slice(0, 50), ...value.items.slice(0, 50));
    } else words.add(value);
  }
  const names = [...words].filter((word) => typeof word === 'string' && word.length < 40);
  const { code } = baseline.config.debugBuild.build;
  const usual = [0, 1, ...names.slice(0, 8), true, 2];
  const base = isPlainObject(local) ? local : {};
  const guesses = [
    ...[...keys].flatMap((key) => comparedWith(key, code).map((value) => [key, value] as const)),
    ...usual.flatMap((value) => [...keys].map((key) => [key, value] as const)),
  ].map(([key, value]) => ({ ...base, [key]: value }));
  const affordable = Math.floor((2 * SPARE_TICKS) / (baseline.lastTick + 1));
  return guesses.slice(0, Math.min(GUESSES.most, Math.max(GUESSES.least, affordable)));
}

/** The first few strings and numbers that the code compares a field or variable of this name with. */
function comparedWith(name: string, code: string): unknown[] {
  const literals = [...code.matchAll(COMPARISON)].flatMap(([, left, literal]) =>
    left === name ? literal : [],
  );
  return [...new Set(literals)].slice(0, 3).map((literal) => JSON.parse(literal));
}
