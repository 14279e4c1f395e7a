import { show } from '../../../format/text.ts';
import { isPlainObject } from '../../../format/values.ts';

/** How a run differs from a plain replay. None of it should change what the game computes. */
export type Condition = {
  /** Calls `draw` as often as the recorder did, or after every so many ticks. */
  draws?: 'recorded' | number;
  /** Lets `draw` use `ctx`, which normally refuses, to see what would come of it. */
  opensContext?: boolean;
  local?: unknown;
  /** Plays this many ticks of the recording first, in the same module instance. */
  earlierTicks?: number;
  /** Evaluates the game anew after that, so that only what it left on `globalThis` remains. */
  reloads?: boolean;
  /** After each of these ticks, moves to a fresh module instance by way of a snapshot. */
  restoresAt?: readonly number[];
  /** Restores those snapshots into the instance that they were taken in. */
  keepsInstance?: boolean;
  /** Clears each WeakRef as soon as its target is unreachable. */
  collects?: boolean;
  /** Runs the logic's timers and promise callbacks between ticks, as a browser does. */
  yields?: boolean;
  /** Gives Lua's `pairs` another order: everywhere, or only at these lines. */
  reorders?: true | readonly string[];
  /** The first tick before which it draws or collects. */
  from?: number;
};

/** What a user chooses among. */
export const CONDITION_NAMES = [
  'repeat',
  'draw',
  'viewer',
  'rematch',
  'snapshot',
  'timers',
  'gc',
  'constant',
  'pairs',
] as const;
export type ConditionName = (typeof CONDITION_NAMES)[number];

/**
 * A Lua game replays whatever the order of `pairs`, so that matters only if it also runs elsewhere.
 */
export const USUAL_CONDITIONS = CONDITION_NAMES.filter((name) => name !== 'pairs');

/** What a condition varies most. A run as another viewer draws too. */
export function conditionName(condition: Condition, plain: Condition): ConditionName {
  if (condition.reorders) return 'pairs';
  if (condition.restoresAt) return 'snapshot';
  if (condition.earlierTicks !== undefined) return 'rematch';
  if (condition.collects) return 'gc';
  if (condition.yields) return 'timers';
  if (!hasSameLocal(condition, plain)) return 'viewer';
  return condition.draws ? 'draw' : 'repeat';
}

function hasSameLocal({ local }: Condition, plain: Condition): boolean {
  return local === plain.local || (isEmpty(local) && isEmpty(plain.local));
}

export function isEmpty(local: unknown): boolean {
  return local === undefined || (isPlainObject(local) && Object.keys(local).length === 0);
}

export function describeCondition(condition: Condition): string {
  const { draws, local, earlierTicks, restoresAt = [], from } = condition;
  const since = from ? ` from tick ${from} on` : '';
  const cadence = draws === 1 ? 'after every tick' : `every ${draws} ticks`;
  const restores =
    restoresAt.length === 1 ? `after tick ${restoresAt[0]}` : `at ${restoresAt.length} ticks`;
  const parts = [
    draws && `that draws ${draws === 'recorded' ? 'as the recorder did' : cadence}${since}`,
    condition.opensContext && 'with ctx open to draw',
    earlierTicks !== undefined &&
      `that follows an earlier match in the same ${condition.reloads ? 'process' : 'module instance'}`,
    restoresAt.length > 0 && `restored from a snapshot into a fresh instance ${restores}`,
    condition.collects && `with eager garbage collection${since}`,
    condition.reorders && 'in which pairs() goes in another order',
    condition.yields && 'in which timers and promises run between ticks',
    !isEmpty(local) && `with local ${show(local, 80)}`,
  ].filter(Boolean);
  return parts.length === 0 ? 'a plain replay' : `a replay ${parts.join(', ')}`;
}

/** Up to this tick, a run under the condition does just what one under `plain` does. */
export function firstVariedTick(condition: Condition, plain: Condition): number {
  const { from, restoresAt, earlierTicks } = condition;
  if (!hasSameLocal(condition, plain) || earlierTicks !== undefined || plain.draws) return 0;
  return from ?? restoresAt?.[0] ?? 0;
}
