import type { TickRecord } from '../../format/block-reader.ts';
import type { Entry } from '../../format/entries.ts';
import { messageOf } from '../../format/errors.ts';
import { RecordingReader } from '../../format/recording-reader.ts';
import { printable } from '../../format/text.ts';
import type { Checks } from '../../journal/journal.ts';
import { type Stop, stopAtEnd, stopForThrow } from '../../run/verdict.ts';
import type { Checker } from './checks.ts';
import { compareDraws, named } from './compare-checks.ts';
import { type InspectRequest, inspect, type TickInspection } from './inspect-tick.ts';
import { realOrigin } from './natives.ts';
import { ReplayEnding } from './replay-ending.ts';
import { ReplayedWorkers } from './replayed-workers.ts';
import type { Realm } from './runtime.ts';
import { runtime } from './runtime.ts';
import { factsOf, isRejection, streamOf, watchDigest } from './schema.ts';
import { StreamReplayer } from './stream-replayer.ts';
import { type PlayedTick, type ReplayNote, RunningHash } from './streams.ts';
import { withoutRecording } from './tasks.ts';

type ReplayOptions = { watch?: string; checks?: Checks; inspect?: InspectRequest };

/** Replays a recording in the page that it is made in, one tick for each call of `step`. */
export class PageReplayer {
  /** Resolves once tick 0 is over. */
  readonly loaded: Promise<void>;
  /** The last tick that ran. */
  tick = -1;
  /** The entries of that tick. */
  entries: readonly Entry[] = [];
  stop: Stop | undefined;
  /** What happened in the tick that was to be inspected, once that has run. */
  inspection: TickInspection | undefined;
  readonly reader: RecordingReader;
  private level: Checks;
  private readonly page: StreamReplayer;
  private readonly workers: ReplayedWorkers;
  private readonly ending: ReplayEnding;
  private readonly hash = new RunningHash();
  private readonly wanted: InspectRequest | undefined;
  /** Begins each message about the tick under way, if that is a worker's. */
  private place = '';
  private unchecked = false;

  constructor(realm: Realm, bytes: Uint8Array, { watch, checks = 'all', inspect }: ReplayOptions) {
    this.reader = new RecordingReader(bytes);
    this.level = checks;
    this.wanted = inspect;
    this.ending = new ReplayEnding(this.reader);
    this.workers = new ReplayedWorkers(this.reader, this.hear);
    const { seed, startTime, zoneOffsetMinutes, lowered, formatVersion } = this.reader.header;
    const here = runtime.embedded ? new URL(runtime.embedded.exported.address).origin : realOrigin;
    const { origin = here, watch: digest } = factsOf(this.reader.header);
    const start = { seed, startTime, zoneOffsetMinutes, lowered, formatVersion, origin };
    this.page = new StreamReplayer(realm, start, {
      watch,
      comparesWatch: watch !== undefined && watchDigest(watch) === digest,
      onNote: this.hear,
      onWorker: this.workers.hear,
    });
    // A run that is being compared must reach the tick, whatever it makes of the recording.
    if (inspect) this.goOnUnchecked();
    if (this.reader.lastTick < 0) this.stop = stopAtEnd(this.reader);
    this.loaded = this.step();
    // Even a page that has nothing to replay must not run live.
    this.page.beginIfNotYet();
  }

  get checker(): Checker {
    return this.page.checker;
  }

  /** What the game threw in the last tick. */
  get thrown(): unknown {
    const { lastThrown } = this.ending;
    return lastThrown?.tick === this.tick ? lastThrown.error : undefined;
  }

  async step(): Promise<void> {
    if (this.stop) return;
    const tick = this.tick + 1;
    try {
      const record = withoutRecording(() => this.reader.read(tick));
      this.ending.beginTick(record);
      const played = await this.play(record);
      if ((this.stop as Stop | undefined)?.status !== 'error') await this.finish(record, played);
    } catch (error) {
      this.stop = { status: 'error', tick, message: messageOf(error) };
    }
  }

  /** After a divergence: compares nothing more, and runs whatever tasks still can be run. */
  goOnUnchecked(): void {
    this.level = 'none';
    this.stop = this.tick === this.reader.lastTick ? this.stop : undefined;
    this.unchecked = true;
  }

  private async play({ tick, entries }: TickRecord): Promise<PlayedTick | undefined> {
    const stream = streamOf(entries);
    const toPlay = { tick, entries, checks: this.level };
    const wanted = this.wanted?.tick === tick ? this.wanted : undefined;
    const seen = wanted && inspect(this.page.checker, wanted.traceTarget);
    const name = this.workers.nameOf(stream);
    this.place = name === undefined ? '' : `In the worker ${printable(name)}: `;
    let played: PlayedTick | undefined;
    if (!stream) played = await this.page.play(toPlay);
    else if (name !== undefined) played = await this.workers.play(stream, toPlay, wanted);
    else this.diverge('The recording has a worker that the game has not started.');
    if (seen) this.inspection = played?.inspection ?? withoutRecording(seen);
    return played;
  }

  private async finish(record: TickRecord, played: PlayedTick | undefined): Promise<void> {
    const { tick, entries } = record;
    if (played) {
      const running = this.hash.after(streamOf(entries), played.running);
      if (this.level === 'all') this.diverge(compareDraws(record, running, played.suspects));
    }
    if (entries.some(isRejection) && !(await this.ending.rejectsAgain(tick))) {
      const tasks = named(played?.suspects.all ?? []);
      this.diverge(`A promise was rejected after ${tasks} when recorded, but not now.`);
    }
    if (tick === this.reader.lastTick) this.stop ??= await this.ending.stop();
    else this.workers.closeEnded(tick);
    this.tick = tick;
    this.entries = entries;
  }

  private readonly hear = (note: ReplayNote): void => {
    if (note.type === 'play') this.ending.notePlay();
    else if (note.type === 'rejection') this.ending.noteRejection(note);
    else if (note.type === 'warning') this.fail(this.ending.noteWarning(note.warning));
    else if (note.type === 'error') this.fail(this.place + note.message);
    else if (note.type === 'diverged') this.diverge(note.message);
    else if (note.what === undefined) this.ending.noteCrash(note);
    else if (!this.unchecked) {
      this.fail(this.ending.missingScript);
      this.stop ??= stopForThrow(this.place + note.what, note.tick, note.error, false);
    }
  };

  private fail(message: string | undefined): void {
    if (message) this.stop ??= { status: 'error', tick: this.tick + 1, message };
  }

  private diverge(message: string | undefined): void {
    if (!message || this.unchecked) return;
    this.fail(this.ending.missingScript);
    this.stop ??= { status: 'diverged', tick: this.tick + 1, message: this.place + message };
  }
}
