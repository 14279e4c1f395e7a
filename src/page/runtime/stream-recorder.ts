import type { Entry } from '../../format/entries.ts';
import type { Ending, StoredResult } from '../../format/recording-writer.ts';
import { sameValue } from '../../format/values.ts';
import type { FactKind } from '../../journal/journal.ts';
import { CRASH, VIEW } from '../../journal/journal.ts';
import { RecordingJournal } from '../../journal/recording.ts';
import { type DeterministicGlobals, natively } from '../../sources/deterministic-globals.ts';
import type { Checker, CheckValues } from './checks.ts';
import { realNow } from './natives.ts';
import { redact, redactWire } from './redact.ts';
import { type PageSession, type Question, runtime, type Start, type Wire } from './runtime.ts';
import {
  CHECK,
  MAX_WARNINGS,
  realmEntry,
  storedWatch,
  type Task,
  taskEntry,
  WATCHED_BEFORE,
  type Warning,
  warningEntry,
} from './schema.ts';
import { prepare } from './start.ts';
import type { RecordedTick, Traffic, WorkerNews } from './streams.ts';
import { activity, taskState, withoutRecording } from './tasks.ts';

export type StreamListeners = {
  onTick(tick: RecordedTick): void;
  onWarning(message: string): void;
  /** Called once the task that threw is over. */
  onCrash(error: unknown): void;
  onWorker(news: WorkerNews): void;
};

/** How often a stream is flushed. A browser that is killed loses no more than this. */
export const FLUSH_MS = 100;
/** While frames are asked for but do not come, as in a hidden tab, a tick ends after this long. */
const LONGEST_TICK_MS = 250;
const IDLE_MS = 60;
const FULL_TICK_ENTRIES = 8192;

/** Cuts the tasks of a page or a worker into ticks. */
export class StreamRecorder implements PageSession {
  readonly live: boolean = true;
  readonly checker: Checker;
  stopped = false;
  private readonly stream: string;
  private readonly listeners: StreamListeners;
  private readonly facts = new RecordingJournal(undefined, (fact) => this.add(fact));
  private readonly warned = new Set<string>();
  private entries: Entry[] = [];
  private traffic: Traffic[] = [];
  /** The tick under way. It ends when the next begins, since a frame may have more to come. */
  private tick: { since: number; whole: boolean } | undefined;
  private task = { index: 0, frame: '', threw: false, sent: false };
  private lastWatchDigest: number | undefined;
  /** Whether the watched value has changed since its whole hash was last stored. */
  private owesWatchDigest = false;
  private hasThrown = false;
  private readonly idlers: (() => void)[] = [];

  constructor(stream: string, start: Start, listeners: StreamListeners, watch?: string) {
    this.stream = stream;
    this.listeners = listeners;

    this.checker = prepare(this, start, watch);
  }

  readonly recall: DeterministicGlobals['recall'] = (kind, question, ask) =>
    this.stopped
      ? natively(ask)
      : this.facts.recall(kind, question, () => this.askFact(kind, question, ask));

  beginTask(task: Task, sameFrame: boolean): void {
    const isOver = this.live && this.tick?.whole && !sameFrame;
    if (isOver || this.entries.length > FULL_TICK_ENTRIES) this.endTick(false);
    this.openTick().whole = task.source === 'frame' || task.source === 'start';
    this.task = { index: this.entries.length, frame: task.frame ?? '', threw: false, sent: false };
    this.add(taskEntry(task));
  }

  endTask(): void {
    this.addChecks(this.checker.afterTask());
    if (this.tick && activity.framesRequested === 0) this.tick.whole = true;
    // Another stream's tick may have to wait for this one.
    if (this.task.sent && this.live) this.endTick(false);
    for (const run of this.idlers.splice(0)) withoutRecording(run);
  }

  answer(
    { kind, name, index, frame }: Question,
    predicted: Wire | undefined,
    ask: () => Wire,
  ): Wire {
    const wire = withoutRecording(ask);
    if (predicted && sameWire(predicted, wire)) return wire;
    if (frame !== this.task.frame) this.add(realmEntry(frame));
    this.task.frame = frame;
    this.add({
      kind,
      name,
      value: [index, ...withoutRecording(() => redactWire(kind, name, wire))],
    });
    return wire;
  }

  warn(warning: Warning): void {
    const key = `${warning.topic} ${warning.subject}`;
    if (this.stopped || this.warned.has(key) || this.warned.size >= MAX_WARNINGS) return;
    this.warned.add(key);
    // It may come after the last task, and must still reach the file.
    this.openTick();
    this.add(warningEntry({ ...warning, message: warning.message.slice(0, 1000) }));
    withoutRecording(() => this.listeners.onWarning(warning.message));
  }

  lack(_name: string): void {}

  diverge(_message: string): void {}

  threw(how: 'error' | 'rejection', message: string, error: unknown): void {
    if (this.stopped || (how === 'error' && this.task.threw)) return;
    this.task.threw ||= how === 'error';
    // A rejection is noticed after its task, perhaps after its tick.
    this.openTick();
    const watched = this.hasThrown ? undefined : this.watchToStore()?.value;
    if (watched !== undefined) this.add({ kind: VIEW, name: WATCHED_BEFORE, value: [watched] });
    this.hasThrown = true;
    const value = withoutRecording(() =>
      redact({ kind: CRASH, name: how, value: message.slice(0, 4096) }),
    );
    this.add({ kind: CRASH, name: how, value });
    this.whenIdle(() => this.listeners.onCrash(error));
  }

  noteTraffic(traffic: Traffic): void {
    if (this.stopped) return;
    if (traffic.type === 'receive') traffic.index = this.task.index;
    else this.task.sent = true;
    this.traffic.push(traffic);
  }

  noteWorker(news: WorkerNews): void {
    this.listeners.onWorker(news);
  }

  /** A file has room for a result only after a hash. */
  ending(): Ending {
    const result = this.watchToStore();
    return { state: result && this.checker.running, result };
  }

  /** The watched value after the last tick, as a file may hold it. */
  private watchToStore(): StoredResult | undefined {
    const { watched: value, isWatching } = this.checker;
    return isWatching
      ? withoutRecording(() => storedWatch(redact({ kind: 'watch', name: '', value })))
      : undefined;
  }

  /** Calls back between two tasks, with none of what it does recorded. */
  whenIdle(run: () => void): void {
    if (taskState() === 'none') withoutRecording(run);
    else this.idlers.push(run);
  }

  /** Ends the tick under way if nothing more is likely to come. */
  flush(): void {
    const { since = Number.NaN, whole } = this.tick ?? {};
    if (realNow() - since > (whole ? IDLE_MS : LONGEST_TICK_MS)) this.endTick(true);
  }

  /** `last` is set where the file may end with it. */
  endTick(last: boolean): void {
    if (this.stopped || taskState() !== 'none') return;
    if (!this.tick && !(last && this.owesWatchDigest)) return;
    this.tick = undefined;
    withoutRecording(() => {
      for (const { viewChanges } of runtime.realms) this.entries.push(...(viewChanges?.() ?? []));
    });
    const { 'watch.all': all, ...values } = this.checker.afterTick(last);
    this.owesWatchDigest = !last && (this.owesWatchDigest || 'watch' in values);
    const isNews = all !== undefined && all !== this.lastWatchDigest;
    this.addChecks(isNews ? { ...values, 'watch.all': all } : values);
    if (isNews) this.lastWatchDigest = all;
    const { stream, entries, traffic } = this;
    this.entries = [];
    this.traffic = [];
    const { running } = this.checker;
    withoutRecording(() => this.listeners.onTick({ stream, entries, running, traffic }));
  }

  protected askFact<Answer>(_kind: FactKind, _question: string, ask: () => Answer): Answer {
    return natively(ask);
  }

  protected openTick(): { since: number; whole: boolean } {
    this.tick ??= { since: realNow(), whole: true };
    return this.tick;
  }

  private addChecks(values: CheckValues): void {
    for (const [name, value] of Object.entries(values)) this.add({ kind: CHECK, name, value });
  }

  protected add(entry: Entry): void {
    if (!this.stopped) this.entries.push(entry);
  }
}

function sameWire(a: Wire, b: Wire): boolean {
  if (a.length !== b.length) return false;
  return a.every(
    (part, i) => Object.is(part, b[i]) || (typeof part === 'object' && sameValue(part, b[i])),
  );
}
