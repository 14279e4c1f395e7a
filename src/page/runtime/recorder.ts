import { splitEntry } from '../../format/entries.ts';
import { deserializeError } from '../../format/error-data.ts';
import { messageOf } from '../../format/errors.ts';
import type { HeaderFields } from '../../format/header.ts';
import { type Ending, RecordingWriter } from '../../format/recording-writer.ts';
import { systemZone } from '../../sources/zone.ts';
import { FIRST_STAMP } from './clock.ts';
import { realDate, realNow, realOrigin, realPost, realTimeout, receive } from './natives.ts';
import { redact, redactEntry } from './redact.ts';
import type { Realm } from './runtime.ts';
import {
  ADDRESS,
  CHECK,
  NOTHING_CHECKED,
  type PageFacts,
  realmEntry,
  showsPlay,
  WORKER,
  warningEntry,
  watchDigest,
} from './schema.ts';
import { begin } from './start.ts';
import { StreamRecorder } from './stream-recorder.ts';
import { type FromWorker, type RecordedTick, RunningHash, type ToWorker } from './streams.ts';
import { withoutRecording } from './tasks.ts';
import { TickOrder } from './tick-order.ts';

export type RecorderOptions = Pick<HeaderFields, 'name'> &
  Partial<Pick<HeaderFields, 'version' | 'seed' | 'startTime' | 'params' | 'files' | 'lowered'>> & {
    watch?: string;
    /** The page's path, if it is not that of the game's entry file. */
    path?: string;
    onPiece?(piece: Uint8Array): void;
    onWarning(message: string): void;
    onCrash?(error: unknown, tick: number): void;
  };

/** How long the page's ticks wait for a worker's, and a worker's for another's. */
const PAGE_PATIENCE_MS = 3000;
const WORKER_PATIENCE_MS = 60_000;
/** The same at the end, when someone is waiting for the file. */
const LAST_PATIENCE_MS = 1000;
const OVERDUE = {
  topic: WORKER,
  subject: '',
  message:
    'A worker sent messages in a task that took seconds or never ended. ' +
    'They are stored, and what sent them is checked only if that task ends.',
};

/** Records the page that it is made in, with its frames and workers, from that moment on. */
export class PageRecorder {
  private readonly options: RecorderOptions;
  private readonly writer: RecordingWriter;
  private readonly page: StreamRecorder;
  private readonly workers = new Map<string, MessagePort>();
  private readonly hash = new RunningHash();
  private readonly order = new TickOrder({
    write: (tick) => this.write(tick),
    onOverdue: (tick) => this.warnOfOverdue(tick),
  });
  private readonly address: string;
  private overflowed = false;
  private sawPlay = false;
  private sawWarning = false;
  private sawOverdue = false;

  constructor(realm: Realm, size: PageFacts, options: RecorderOptions) {
    this.options = options;
    this.address = (options.path ?? '') + location.search + location.hash;
    const { name, version = '', params = {}, files = {}, lowered = false, watch } = options;
    const { seed = crypto.getRandomValues(new Uint32Array(1))[0], startTime = realDate() } =
      options;
    const zone = systemZone();
    const zoneOffsetMinutes = zone.offsetAt(startTime) / 60_000;
    const start = { seed, startTime, zoneOffsetMinutes, lowered, origin: realOrigin };
    const local: PageFacts = { ...size, origin: realOrigin, path: location.pathname };
    if (watch !== undefined) local.watch = watchDigest(watch);
    if (globalThis.crossOriginIsolated) local.isolated = true;
    const fixed = { kind: 'page', ticksPerSecond: 60, checkEvery: 1 } as const;
    const header = { ...fixed, ...start, zone: zone.name, name, version, params, local, files };
    this.writer = new RecordingWriter(header, options.onPiece);
    const listeners = {
      onTick: (tick: RecordedTick) => this.addPageTick(tick),
      onWarning: (message: string) => this.hear({ type: 'warning', message }),
      onCrash: (error: unknown) =>
        options.onCrash?.(error, this.writer.tick + this.order.waitingTicks + 1),
      onWorker: this.hear,
    };
    this.page = new StreamRecorder('', start, listeners, watch);
    begin(realm, FIRST_STAMP);
  }

  get stopped(): boolean {
    return this.page.stopped;
  }

  get watched(): unknown {
    return this.page.checker.watched;
  }

  /** Calls back between two tasks, with none of what it does recorded. */
  whenIdle(run: () => void): void {
    this.page.whenIdle(run);
  }

  /** The same, once the workers have handed over the tasks whose messages the page has had. */
  whenCaughtUp(run: () => void, deadline = realNow() + LAST_PATIENCE_MS): void {
    this.whenIdle(() => {
      this.page.endTick(true);
      if (this.order.waitingTicks === 0 || realNow() > deadline) run();
      else realTimeout(() => this.whenCaughtUp(run, deadline), 0);
    });
  }

  /** Hands `onPiece` the ticks so far. */
  flush(): void {
    this.page.flush();
    withoutRecording(() => this.order.giveUpAfter(PAGE_PATIENCE_MS));
    this.writer.flush();
  }

  /** A whole file. Called from a task, it ends with the last tick that is over. */
  bytes(): Uint8Array<ArrayBuffer> {
    this.writeAll();
    return withoutRecording(() => this.writer.bytes(this.ending()));
  }

  /** The game plays on, unrecorded. */
  stop(): void {
    if (this.stopped) return;
    this.writeAll();
    this.halt();
    const mayHavePlayed = this.writer.tick > 0 || this.sawWarning;
    if (mayHavePlayed && !this.sawPlay) this.options.onWarning(NOTHING_CHECKED);
    this.writer.close(this.ending());
  }

  private writeAll(): void {
    this.page.endTick(true);
    withoutRecording(() => this.order.giveUpAfter(0));
  }

  private halt(): void {
    this.page.stopped = true;
    for (const port of this.workers.values()) realPost(port, { type: 'stop' } satisfies ToWorker);
  }

  private ending(): Ending | undefined {
    return this.overflowed || this.writer.tick < 0 ? undefined : this.page.ending();
  }

  private addPageTick(tick: RecordedTick): void {
    this.order.add(tick);
    this.order.giveUpAfter(PAGE_PATIENCE_MS);
    if (!this.order.dropAfter(WORKER_PATIENCE_MS)) return;
    const message =
      'A worker got a message from outside the recording, and is not checked from there on.';
    this.page.warn({ topic: WORKER, subject: 'dropped', message });
  }

  private readonly hear = (message: FromWorker): void => {
    if (message.type === 'started') {
      this.workers.set(message.id, message.port);
      receive<FromWorker>(message.port, (next) => withoutRecording(() => this.hear(next)));
      if (this.stopped) this.halt();
    } else if (message.type === 'ended') this.workers.delete(message.id);
    else if (message.type === 'tick') {
      const { tick } = message;
      this.order.add({
        ...tick,
        entries: [realmEntry(tick.stream), ...tick.entries.map(redactEntry)],
      });
    } else if (message.type === 'warning') {
      this.sawWarning = true;
      this.options.onWarning(message.message);
    } else if (message.type === 'crash') {
      this.whenIdle(() =>
        this.options.onCrash?.(deserializeError(message.error), this.writer.tick),
      );
    }
  };

  private warnOfOverdue({ entries }: RecordedTick): void {
    if (this.sawOverdue) return;
    this.sawOverdue = true;
    entries.push(warningEntry(OVERDUE));
    this.options.onWarning(OVERDUE.message);
  }

  private write({ stream, entries, running }: RecordedTick): void {
    if (this.stopped) return;
    const { tick } = this.writer;
    if (tick < 0 && this.address) {
      entries.push({ ...ADDRESS, value: redact({ ...ADDRESS, value: this.address }) });
    }
    this.sawPlay ||=
      tick >= 0 && entries.some(({ kind, name }) => kind === CHECK && showsPlay(name));
    try {
      this.writer.addTick(entries.map(splitEntry), this.hash.after(stream, running));
    } catch (error) {
      this.overflowed = true;
      this.halt();
      this.options.onWarning(`The recording ends at tick ${tick}. ${messageOf(error)}`);
    }
  }
}
