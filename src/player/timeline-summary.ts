import { partitionPoint } from '../format/binary-search.ts';
import { isMarker } from '../journal/journal.ts';
import type { Marker } from '../run/replay.ts';
import { nextTurn, realNow, SLICE_MS } from '../sources/event-loop.ts';
import type { PlayerReplay } from './replay.ts';

const MOST_BARS = 240;
const LEAST_BAR_MS = 50;
// A sum of times may fall a last bit short of the tick that it means.
const ROUNDING_MS = 1e-6;

/** What a timeline shows of a recording. It needs no game, only the file. */
export type TimelineSummary = {
  markers: Marker[];
  /** How many inputs each equal stretch of time has. */
  density: number[];
};

export function lastTickOf(replay: PlayerReplay): number {
  return Math.max(0, replay.recording.lastTick);
}

export function durationOf(replay: PlayerReplay): number {
  return replay.timeOf(lastTickOf(replay));
}

/** The last tick that has begun by this time. */
export function tickAt(replay: PlayerReplay, ms: number): number {
  return partitionPoint(lastTickOf(replay), (tick) => replay.timeOf(tick + 1) <= ms + ROUNDING_MS);
}

export async function summarizeTimeline(
  replay: PlayerReplay,
  signal: AbortSignal,
): Promise<TimelineSummary> {
  const duration = durationOf(replay) || 1;
  const bars = Math.min(MOST_BARS, Math.ceil(duration / LEAST_BAR_MS));
  const summary: TimelineSummary = { markers: [], density: new Array(bars).fill(0) };
  let deadline = realNow() + SLICE_MS;
  try {
    for (const { tick, entries } of replay.recording.records()) {
      const bar = Math.min(bars - 1, Math.floor((bars * replay.timeOf(tick)) / duration));
      for (const entry of entries) {
        if (isMarker(entry.kind)) summary.markers.push({ name: entry.name, tick });
        else if (replay.isInput(entry)) summary.density[bar]++;
      }
      if (tick % 256 !== 0 || realNow() < deadline) continue;
      await nextTurn();
      if (signal.aborted) break;
      deadline = realNow() + SLICE_MS;
    }
  } catch {
    // Playback stops at a damaged tick, and says why.
  }
  return summary;
}
