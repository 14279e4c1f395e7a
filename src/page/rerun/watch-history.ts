import type { Entry } from '../../format/entries.ts';
import type { RecordingReader } from '../../format/recording-reader.ts';
import type { StoredResult } from '../../format/recording-writer.ts';
import { show } from '../../format/text.ts';
import { VIEW } from '../../journal/journal.ts';
import type { RerunLog } from '../../run/rerun-outcome.ts';
import { sameDigest } from '../../state/digest.ts';
import { CHECK, storedWatch, WATCHED_BEFORE } from '../runtime/schema.ts';

// Compares a rerun's watched value with the recorded one: at the end, and on the way there.

type Check = { tick: number; bits: unknown };

export class WatchHistory {
  private readonly log: RerunLog;
  /** The checks of each change before any crash. Their ticks may differ, but not their order. */
  private readonly recorded: Check[] = [];
  private readonly now: (Check & { value: unknown })[] = [];
  private readonly final: StoredResult | undefined;
  private readonly lastTick: number;
  private wholeHash: { recorded?: unknown; now?: unknown } = {};
  private watched: unknown;
  private hasSameSteps = true;

  constructor(recording: RecordingReader, log: RerunLog) {
    this.log = log;
    this.lastTick = Math.min(recording.lastTick, log.crashTick - 1);
    this.final = log.crashTick > recording.lastTick ? recording.endResult : undefined;
    for (const { tick, entries } of recording.records()) {
      if (tick > log.crashTick) break;
      for (const { kind, name, value } of entries) {
        if (kind === VIEW && name === WATCHED_BEFORE) this.final = storedWatch(Object(value)[0]);
        if (kind !== CHECK || tick > this.lastTick) continue;
        if (name === 'watch') this.recorded.push({ tick, bits: value });
        if (name.startsWith('watch'))
          this.wholeHash.recorded = name === 'watch' ? undefined : value;
      }
    }
  }

  add(tick: number, entries: readonly Entry[], watched: unknown): void {
    if (tick > this.lastTick) return;
    this.watched = watched;
    for (const { kind, name, value: bits } of entries) {
      if (kind !== CHECK || !name.startsWith('watch')) continue;
      this.wholeHash.now = name === 'watch' ? undefined : bits;
      if (name !== 'watch') continue;
      // Only the value at the first difference is shown.
      const differs =
        bits !== this.recorded[this.now.length]?.bits && this.now.at(-1)?.value === undefined;
      this.now.push({ tick, bits, value: differs ? [watched] : this.now.at(-1)?.value });
    }
  }

  /** The value is now taken at other moments, so it may pass through others on its way. */
  ignoreSteps(): void {
    this.hasSameSteps = false;
  }

  compare(): void {
    const { log, final, watched, recorded, now, wholeHash, lastTick } = this;
    if (lastTick < 0) return;
    if (final) log.compareStored('watch', lastTick, final, watched);
    // With a new field every hash is another, so only the end can be compared.
    if (final && !(this.hasSameSteps && sameDigest(final.digest, storedWatch(watched).digest)))
      return;
    const index = recorded.findIndex(({ bits }, i) => bits !== now[i]?.bits);
    const [was, is] = [recorded[index], now[index < 0 ? recorded.length : index]];
    const bothWhole = wholeHash.recorded !== undefined && wholeHash.now !== undefined;
    if (!was && !is && (!bothWhole || wholeHash.recorded === wholeHash.now)) return;
    const tick = Math.min(was?.tick ?? lastTick, is?.tick ?? lastTick);
    const [actual] = (is?.value ?? [watched]) as unknown[];
    const end = final ? 'ends as recorded, but on the way it ' : '';
    log.change({
      path: 'watch',
      tick,
      actual,
      message: `The watched value ${end}is ${show(actual)}, which it was not when recorded.`,
    });
  }
}
