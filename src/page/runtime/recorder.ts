import type { Entry } from '../../format/entries.ts';
import { messageOf } from '../../format/errors.ts';
import type { HeaderFields } from '../../format/header.ts';
import { type Ending, RecordingWriter } from '../../format/recording-writer.ts';
import { sameValue } from '../../format/values.ts';
import { CRASH } from '../../journal/journal.ts';
import { RecordingJournal } from '../../journal/recording.ts';
import { type DeterministicGlobals, natively } from '../../sources/deterministic-globals.ts';
import { systemZone } from '../../sources/zone.ts';
import type { Checker, CheckValues } from './checks.ts';
import { realDate, realNow } from './natives.ts';
import { masked, redact } from './redact.ts';
import type { PageSession, Question, Realm, Wire } from './runtime.ts';
import {
  ADDRESS,
  CHECK,
  MAX_WARNINGS,
  NOTHING_CHECKED,
  type PageFacts,
  showsPlay,
  type Task,
  taskEntry,
  type Warning,
  warningEntry,
  watchDigest,
} from './schema.ts';
import { begin, prepare } from './start.ts';
import { activity, taskState, withoutRecording } from './tasks.ts';

export type RecorderOptions = Pick<HeaderFields, 'name'> &
  Partial<Pick<HeaderFields, 'version' | 'seed' | 'startTime' | 'params' | 'files' | 'lowered'>> & {
    watch?: string;
    /** The page's path, if it is not that of the game's entry file. */
    path?: string;
    onPiece?(piece: Uint8Array): void;
    onWarning(message: string): void;
    onCrash?(error: unknown, tick: number): void;
  };

/** While frames are asked for but do not come, as in a hidden tab, a tick ends after this long. */
const LONGEST_TICK_MS = 250;
const IDLE_MS = 60;
const FULL_TICK_ENTRIES = 8192;
const ENDING: Ending = { state: undefined };

/** Records the realm that it is made in, from that moment on. */
export class PageRecorder implements PageSession {
  readonly live = true;
  readonly checker: Checker;
  private readonly options: RecorderOptions;
  private readonly journal = new RecordingJournal();
  private readonly writer: RecordingWriter;
  private readonly warned = new Set<string>();
  private status: 'recording' | 'stopped' | 'overflowed' = 'recording';
  /** The tick under way. It is written when the next begins, since a frame may have more to come. */
  private tick: { entries: number; since: number; whole: boolean } | undefined;
  private taskThrew = false;
  private sawPlay = false;
  private lastWatchDigest: number | undefined;
  private readonly idlers: (() => void)[] = [];
  private readonly address: string;
  private readonly viewChanges: (() => Entry[]) | undefined;

  constructor(realm: Realm, options: RecorderOptions) {
    this.options = options;
    this.address = (options.path ?? '') + location.search + location.hash;
    const { name, version = '', params = {}, files = {}, lowered = false, watch } = options;
    const { seed = crypto.getRandomValues(new Uint32Array(1))[0], startTime = realDate() } =
      options;
    const zone = systemZone();
    const start = { seed, startTime, zoneOffsetMinutes: zone.offsetAt(startTime) / 60_000 };
    const local: PageFacts = realm.size();
    if (watch !== undefined) local.watch = watchDigest(watch);
    const fixed = { kind: 'page', ticksPerSecond: 60, checkEvery: 1 } as const;
    const header = {
      ...fixed,
      ...start,
      zone: zone.name,
      name,
      version,
      params,
      local,
      files,
      lowered,
    };
    this.writer = new RecordingWriter(header, options.onPiece);
    this.viewChanges = realm.observeView?.();
    this.checker = prepare(realm, this, start, watch);
    begin();
  }

  get stopped(): boolean {
    return this.status !== 'recording';
  }

  private get lastTick(): number {
    return this.writer.tick;
  }

  readonly recall: DeterministicGlobals['recall'] = (kind, question, ask) =>
    this.status === 'recording'
      ? this.journal.recall(kind, question, () => natively(ask))
      : natively(ask);

  beginTask(task: Task, sameFrame: boolean): void {
    if (this.tick && this.tick.entries > FULL_TICK_ENTRIES) this.writeTick(false);
    if (this.tick?.whole && !sameFrame) this.writeTick(false);
    this.tick ??= { entries: 0, since: realNow(), whole: false };
    this.tick.whole = task.source === 'frame' || task.source === 'start';
    this.taskThrew = false;
    this.add(taskEntry(task));
  }

  endTask(): void {
    this.addChecks(this.checker.afterTask());
    if (this.tick && activity.framesRequested === 0) this.tick.whole = true;
    for (const run of this.idlers.splice(0)) withoutRecording(run);
  }

  answer({ kind, name, index }: Question, predicted: Wire | undefined, ask: () => Wire): Wire {
    const wire = withoutRecording(ask);
    if (predicted && sameWire(predicted, wire)) return wire;
    const stored =
      wire.length === 1
        ? [withoutRecording(() => redact({ kind, name, value: wire[0] }))]
        : wire.map(masked);
    this.add({ kind, name, value: [index, ...stored] });
    return wire;
  }

  warn(warning: Warning): void {
    const key = `${warning.topic} ${warning.subject}`;
    if (this.warned.has(key) || this.warned.size >= MAX_WARNINGS) return;
    this.warned.add(key);
    this.add(warningEntry({ ...warning, message: warning.message.slice(0, 1000) }));
    withoutRecording(() => this.options.onWarning(warning.message));
  }

  lack(): void {}

  threw(how: 'error' | 'rejection', message: string, error: unknown): void {
    if (this.status !== 'recording' || (how === 'error' && this.taskThrew)) return;
    this.taskThrew ||= how === 'error';
    // A rejection is noticed after its task, perhaps after its tick.
    this.tick ??= { entries: 0, since: realNow(), whole: true };
    const value = withoutRecording(() =>
      redact({ kind: CRASH, name: how, value: message.slice(0, 4096) }),
    );
    this.add({ kind: CRASH, name: how, value });
    const tick = this.lastTick + 1;
    this.whenIdle(() => this.options.onCrash?.(error, tick));
  }

  /** Calls back between two tasks, with none of what it does recorded. */
  whenIdle(run: () => void): void {
    if (taskState() === 'none') withoutRecording(run);
    else this.idlers.push(run);
  }

  /** Hands `onPiece` the ticks so far. */
  flush(): void {
    const { since = Number.NaN, whole } = this.tick ?? {};
    if (realNow() - since > (whole ? IDLE_MS : LONGEST_TICK_MS)) this.writeTick(true);
    this.writer.flush();
  }

  /** A whole file. Called from a task, it ends with the last tick that is over. */
  bytes(): Uint8Array<ArrayBuffer> {
    this.writeTick(true);
    return withoutRecording(() => this.writer.bytes(this.ending()));
  }

  /** The game plays on, unrecorded. */
  stop(): void {
    if (this.status !== 'recording') return;
    this.writeTick(true);
    if (this.status === 'recording') this.status = 'stopped';
    const mayHavePlayed = this.lastTick > 0 || this.warned.size > 0;
    if (mayHavePlayed && !this.sawPlay) this.options.onWarning(NOTHING_CHECKED);
    this.writer.close(this.ending());
  }

  private ending(): Ending | undefined {
    return this.status === 'overflowed' || this.lastTick < 0 ? undefined : ENDING;
  }

  private writeTick(last: boolean): void {
    if (!this.tick || this.status !== 'recording' || taskState() !== 'none') return;
    if (this.lastTick < 0) this.addAddress();
    this.tick = undefined;
    try {
      for (const entry of withoutRecording(() => this.viewChanges?.() ?? [])) this.add(entry);
      const { 'watch.all': all, ...values } = this.checker.afterTick(last);
      const isNews = all !== undefined && all !== this.lastWatchDigest;
      this.addChecks(isNews ? { ...values, 'watch.all': all } : values);
      if (isNews) this.lastWatchDigest = all;
      withoutRecording(() => this.writer.addTick(this.journal.take(), this.checker.running));
    } catch (error) {
      this.status = 'overflowed';
      this.options.onWarning(`The recording ends at tick ${this.lastTick}. ${messageOf(error)}`);
    }
  }

  private addAddress(): void {
    if (!this.address) return;
    const value = withoutRecording(() => redact({ ...ADDRESS, value: this.address }));
    this.add({ ...ADDRESS, value });
  }

  private addChecks(values: CheckValues): void {
    for (const [name, value] of Object.entries(values)) {
      this.sawPlay ||= this.lastTick >= 0 && showsPlay(name);
      this.add({ kind: CHECK, name, value });
    }
  }

  private add(entry: Entry): void {
    if (this.status !== 'recording') return;
    if (this.tick) this.tick.entries++;
    this.journal.add(entry);
  }
}

function sameWire(a: Wire, b: Wire): boolean {
  if (a.length !== b.length) return false;
  return a.every(
    (part, i) => Object.is(part, b[i]) || (typeof part === 'object' && sameValue(part, b[i])),
  );
}
