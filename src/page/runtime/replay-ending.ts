import type { TickRecord } from '../../format/block-reader.ts';
import type { RecordingReader } from '../../format/recording-reader.ts';
import { printable } from '../../format/text.ts';
import { type Stop, stopAtEnd, stopForThrow } from '../../run/verdict.ts';
import { listen } from './natives.ts';
import { notInCache } from './outside-files.ts';
import { pause, REJECTION_WAIT_MS } from './pacing.ts';
import { runtime } from './runtime.ts';
import {
  isPersonsInput,
  isRejection,
  OUTSIDE_SCRIPT,
  OWN_SCRIPT,
  type Warning,
  warningsIn,
} from './schema.ts';

type Thrown = { tick: number; error: unknown };

/**
 * Decides what a replay that reached its end amounts to. A page lives on after an uncaught error or
 * a missing script, so these count against it only if no play followed.
 */
export class ReplayEnding {
  /** Says which script of another site's could not be had, since that explains any divergence. */
  missingScript: string | undefined;
  lastThrown: Thrown | undefined;
  private readonly reader: RecordingReader;
  /** The warnings for the scripts that did not load. */
  private readonly failures: Warning[] = [];
  private readonly rejections = { recorded: 0, now: [] as Thrown[] };
  private readonly handledLate = new Set<unknown>();
  /** The last error, unless the game has played on since. */
  private crash: Thrown | undefined;
  private hadInput = false;
  private answeredInput = false;

  constructor(reader: RecordingReader) {
    this.reader = reader;
    listen<PromiseRejectionEvent>(globalThis, 'rejectionhandled', ({ reason }) => {
      this.handledLate.add(reason);
    });
  }

  /** Gives the reason, if the replay cannot go on after this. */
  noteWarning(warning: Warning): string | undefined {
    const { topic, subject, message } = warning;
    if (topic !== OWN_SCRIPT && topic !== OUTSIDE_SCRIPT) return undefined;
    this.failures.push(warning);
    const failedBefore = warningsIn(this.reader).some(
      (recorded) => recorded.subject === subject && recorded.topic === topic,
    );
    if (failedBefore) return undefined;
    if (topic === OWN_SCRIPT) return `${printable(message)} It did when recorded.`;
    if (!runtime.rules.mapsAddresses) return undefined;
    this.missingScript ??= notInCache(subject);
    // A deployed site's scripts were never put in the cache, and many are only trackers.
    return this.reader.header.lowered ? this.missingScript : undefined;
  }

  beginTick({ entries }: TickRecord): void {
    this.hadInput ||= entries.some(isPersonsInput);
    this.rejections.recorded += entries.filter(isRejection).length;
  }

  /**
   * A task drew, changed the page or drew a random number. A spinner does that too, so only an answer
   * to input shows that the game has got past a failure in its loading.
   */
  notePlay(): void {
    this.answeredInput = this.hadInput;
    if (this.crash?.tick !== 0 || this.hadInput) this.crash = undefined;
  }

  noteCrash(thrown: Thrown): void {
    this.crash = thrown;
    this.lastThrown = thrown;
  }

  noteRejection(thrown: Thrown): void {
    this.rejections.now.push(thrown);
  }

  /** For a tick that had a rejection when recorded: whether the replay has had it too. */
  async rejectsAgain(tick: number): Promise<boolean> {
    const { recorded, now } = this.rejections;
    if (now.length < recorded) await pause(REJECTION_WAIT_MS);
    if (now.length < recorded) return false;
    this.noteCrash({ ...now[recorded - 1], tick });
    return true;
  }

  async stop(): Promise<Stop> {
    const { lastTick: tick } = this.reader;
    // Another site's script is often a tracker, which the game can do without.
    const fatal = this.failures.find(({ topic }) =>
      topic === OWN_SCRIPT ? !this.answeredInput : tick === 0,
    );
    if (fatal) {
      const message = `${printable(fatal.message)} The page never answered any input.`;
      return { status: 'error', tick: 0, message };
    }
    if (this.crash) return stopForThrow('The game threw', this.crash.tick, this.crash.error, true);
    await pause(0);
    const { recorded, now } = this.rejections;
    const extra = now.filter(({ error }) => !this.handledLate.has(error))[recorded];
    if (extra) return stopForThrow('A promise was rejected', extra.tick, extra.error, false);
    return stopAtEnd(this.reader);
  }
}
