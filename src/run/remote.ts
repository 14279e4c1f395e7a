// The browser's half of a `ReplaySession` that Node drives.

import { toBase64 } from '../format/bytes.ts';
import { type ErrorData, serializeError } from '../format/error-data.ts';
import type { Change } from '../format/errors.ts';
import { jsonReady } from '../format/json.ts';
import { asRecorded, encodeValue } from '../format/values.ts';
import type { Token } from '../state/flat-tree.ts';
import type { RerunReport } from './rerun-outcome.ts';
import type { ReplayReport } from './verdict.ts';

export const REMOTE_GLOBAL = '__retickRemote';

/** `report` is there once the replay has stopped. What it threw is in `thrown`, as data. */
export type RemoteProgress = { tick: number; report?: ReplayReport; thrown?: ErrorData };
export type RemoteReply = { value: unknown } | { error: ErrorData };

/** Where to load a page that will replay, and what is known of its verdict without running it. */
export type ReplayVisit = {
  path: string;
  isolated?: boolean;
  known: Omit<ReplayReport, 'stop' | 'ticks' | 'result'>;
};

/** A replay in this page. Node calls each method by its name. */
export interface RemoteReplay {
  /** Resolves once it can play, with the changes to the build that only the page can know of. */
  open(): Promise<Change[]>;
  /** Plays forwards to `tick`, but gives up after about `budgetMs`. */
  playTo(tick: number, budgetMs: number): Promise<RemoteProgress>;
  state(): Token[];
  /** What came of it, if it was set up as a rerun and has stopped. */
  outcome?(): RerunReport | undefined;
  /** What it saw of the tick that it was set up to look at closely. */
  inspection?(): unknown;
  /** Plays on for about `budgetMs`, if it was set up with a query. */
  answer?(budgetMs: number): Promise<unknown>;
}

export function exposeToNode(replay: RemoteReplay): void {
  exposeAs(REMOTE_GLOBAL, replay);
}

/** Lets Node call an object's methods, with plain data for their results. */
export function exposeAs(name: string, target: object): void {
  const call = async (method: string, args: unknown[]): Promise<string> => {
    const encode = (reply: RemoteReply): string => toBase64(encodeValue(reply));
    try {
      return encode({
        value: await Reflect.apply(Reflect.get(target, method), target, args),
      });
    } catch (error) {
      return encode({ error: serializeError(error) });
    }
  };
  Object.defineProperty(globalThis, name, { value: call });
}

export function progressOf(tick: number, report: ReplayReport | undefined): RemoteProgress {
  if (!report) return { tick };
  const { thrown, ...stop } = report.stop;
  return {
    tick,
    report: { ...report, stop, result: sendable(report.result) },
    thrown: thrown === undefined ? undefined : serializeError(thrown),
  };
}

/**
 * A result need not be plain data, but a message must be. Any other crosses as `--json` prints it.
 */
export function sendable(result: unknown): unknown {
  try {
    return asRecorded(result);
  } catch {
    return jsonReady(result);
  }
}
