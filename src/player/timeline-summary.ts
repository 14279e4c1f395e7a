import { isMarker } from '../journal/journal.ts';
import type { Marker } from '../run/replay.ts';
import { nextTurn, realNow, SLICE_MS } from '../sources/event-loop.ts';
import type { Reel } from './replay.ts';

const MOST_BARS = 240;
const LEAST_BAR_MS = 50;
// A sum of times may fall a last bit short of the tick that it means.
const ROUNDING_MS = 1e-6;

/** What a timeline shows of a recording. It needs no game, only the file. */
export type Outline = {
  markers: Marker[];
  /** How many inputs each equal stretch of time has. */
  density: number[];
};

export function lastTickOf(reel: Reel): number {
  return Math.max(0, reel.recording.lastTick);
}

export function durationOf(reel: Reel): number {
  return reel.timeOf(lastTickOf(reel));
}

/** The last tick that has begun by this time. */
export function tickAt(reel: Reel, ms: number): number {
  let low = 0;
  for (let high = lastTickOf(reel); low < high; ) {
    const middle = (low + high + 1) >>> 1;
    if (reel.timeOf(middle) <= ms + ROUNDING_MS) low = middle;
    else high = middle - 1;
  }
  return low;
}

export async function outlineOf(reel: Reel, signal: AbortSignal): Promise<Outline> {
  const duration = durationOf(reel) || 1;
  const bars = Math.min(MOST_BARS, Math.ceil(duration / LEAST_BAR_MS));
  const outline: Outline = { markers: [], density: new Array(bars).fill(0) };
  let deadline = realNow() + SLICE_MS;
  try {
    for (const { tick, entries } of reel.recording.records()) {
      const bar = Math.min(bars - 1, Math.floor((bars * reel.timeOf(tick)) / duration));
      for (const entry of entries) {
        if (isMarker(entry.kind)) outline.markers.push({ name: entry.name, tick });
        else if (reel.isInput(entry)) outline.density[bar]++;
      }
      if (tick % 256 !== 0 || realNow() < deadline) continue;
      await nextTurn();
      if (signal.aborted) break;
      deadline = realNow() + SLICE_MS;
    }
  } catch {
    // Playback stops at a damaged tick, and says why.
  }
  return outline;
}
