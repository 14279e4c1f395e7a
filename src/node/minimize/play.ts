// A recording's play, as something to take input and time out of.

import { type Entry, splitEntry } from '../../format/entries.ts';
import type { Header } from '../../format/header.ts';
import { RecordingWriter } from '../../format/recording-writer.ts';
import type { SnapshotStart } from '../../format/start.ts';
import { EMPTY_DIGEST } from '../../state/digest.ts';

/** From just after `from` up to `to`, in the play's own unit of time. */
export type Span = { from: number; to: number };

export type PlayedEvent = { type: string; at: number };

export interface EditablePlay {
  /** In order of time. */
  readonly events: readonly PlayedEvent[];
  readonly length: number;
  /** The least time that is worth cutting. */
  readonly step: number;
  readonly seconds: number;
  /**
   * A file for a rerun, with only these of the events, and without this time. `cuts` are in order.
   * An event within one comes at its end.
   */
  edited(kept: ReadonlySet<PlayedEvent>, cuts: readonly Span[]): Uint8Array;
}

export function isWithin(at: number, cuts: readonly Span[]): boolean {
  return cuts.some(({ from, to }) => at > from && at <= to);
}

/** When a moment comes, once the cuts are made. */
export function timeAfterCuts(at: number, cuts: readonly Span[]): number {
  return cuts.reduce((time, { from, to }) => time - Math.max(0, Math.min(at, to) - from), at);
}

/** A rerun reads only the entries, so the file has no checks. */
export function fileOfTicks(
  header: Header,
  ticks: Iterable<readonly Entry[]>,
  start?: SnapshotStart,
): Uint8Array {
  const writer = new RecordingWriter(header, undefined, start);
  for (const entries of ticks) writer.addTick(entries.map(splitEntry), EMPTY_DIGEST);
  return writer.bytes({ state: undefined });
}
