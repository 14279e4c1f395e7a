import type { TickRecord } from '../../format/block-reader.ts';
import { damaged, messageOf } from '../../format/errors.ts';
import { RecordingReader } from '../../format/recording-reader.ts';
import { printable } from '../../format/text.ts';
import { type Checks, describeEntry } from '../../journal/journal.ts';
import { ReplayingJournal } from '../../journal/replaying.ts';
import { type Stop, stopAtEnd, stopForThrow } from '../../run/verdict.ts';
import type { DeterministicGlobals } from '../../sources/deterministic-globals.ts';
import type { Checker } from './checks.ts';
import {
  compareDraws,
  compareTask,
  compareText,
  compareWatch,
  named,
  type Suspects,
} from './compare-checks.ts';
import { drawing } from './draw-hash.ts';
import { clearRealTimeout, inNextTurn, realTimeout } from './natives.ts';
import { ReplayEnding } from './replay-ending.ts';
import type { PageSession, Question, Realm, Wire } from './runtime.ts';
import {
  factsOf,
  OUTSIDE_SCRIPT,
  OWN_SCRIPT,
  type Task,
  type Warning,
  watchDigest,
} from './schema.ts';
import { begin, prepare } from './start.ts';
import {
  activity,
  endTask,
  findCallback,
  type Load,
  runTask,
  taskState,
  withoutRecording,
} from './tasks.ts';
import {
  answerKey,
  mustBeRead,
  planOf,
  type TaskPlan,
  type TickPlan,
  wireOf,
} from './tick-plan.ts';

type ReplayOptions = { watch?: string; checks?: Checks };

const PATIENCE_SECONDS = 10;
const NO_TASKS: TickPlan = { tasks: [], checks: {}, facts: [], rejected: false };

/** Replays a recording in the realm that it is made in, one tick for each call of `step`. */
export class PageReplayer implements PageSession {
  readonly live = false;
  readonly checker: Checker;
  /** Resolves once tick 0 is over. */
  readonly loaded: Promise<void>;
  /** The last tick that ran. */
  tick = -1;
  stop: Stop | undefined;
  readonly reader: RecordingReader;
  private level: Checks;
  private readonly journal = new ReplayingJournal('none');
  private readonly replayEnding: ReplayEnding;
  private readonly comparesWatch: boolean;
  private plan = NO_TASKS;
  private suspects: Suspects = { all: [], draw: [], text: [] };
  /** The recorded task that is about to run, and the one that is running. */
  private expected: TaskPlan | undefined;
  private present: (TaskPlan & { callsBefore: number; threwNow: boolean }) | undefined;
  /** The browser tells of a rejection after its task, and the next tick may have begun by then. */
  private tickOfLastTask = 0;
  private earlyStrays = 0;
  private unchecked = false;
  private onTaskEnd: (() => void) | undefined;

  constructor(realm: Realm, bytes: Uint8Array, { watch, checks = 'all' }: ReplayOptions) {
    this.reader = new RecordingReader(bytes);
    this.level = checks;
    this.replayEnding = new ReplayEnding(this.reader);
    const { header } = this.reader;
    this.comparesWatch = watch !== undefined && watchDigest(watch) === factsOf(header).watch;
    this.checker = prepare(realm, this, header, watch);
    if (this.reader.lastTick < 0) this.stop = stopAtEnd(this.reader);
    const record = this.stop ? undefined : this.open(0);
    this.expected = this.plan.tasks[0];
    this.loaded = record ? this.taskEnd().then(() => this.finish(record, 1)) : Promise.resolve();
    begin();
  }

  readonly recall: DeterministicGlobals['recall'] = (kind, question) =>
    this.journal.recall(kind, question);

  async step(): Promise<void> {
    const record = this.stop ? undefined : this.open(this.tick + 1);
    if (record) await this.finish(record, 0);
  }

  /** After a divergence: compares nothing more, and runs whatever tasks still can be run. */
  goOnUnchecked(): void {
    this.level = 'none';
    this.stop = this.tick === this.reader.lastTick ? this.stop : undefined;
    this.unchecked = true;
  }

  beginTask(task: Task): void {
    const plan = this.expected?.task.source === task.source ? this.expected : undefined;
    if (plan) this.expected = undefined;
    else this.earlyStrays++;
    this.present = plan && { ...plan, callsBefore: drawing.calls, threwNow: false };
  }

  endTask(): void {
    const now = this.checker.afterTask();
    const { present, suspects } = this;
    this.present = undefined;
    if (!present) return;
    this.tickOfLastTask = this.tick + 1;
    const { task, answers, threw, threwNow } = present;
    const drew = drawing.calls > present.callsBefore;
    suspects.all.push(task);
    if (drew) suspects.draw.push(task);
    if (this.checker.touchedText) suspects.text.push(task);
    if (!threwNow && task.source !== 'start' && (drew || this.checker.touchedText || now.random)) {
      this.replayEnding.notePlay();
    }
    if (this.level === 'all') this.diverge(compareTask(task, present.checks, now));
    const unclaimed = [...answers.values()].find(({ kind }) => mustBeRead(kind, task));
    if (unclaimed) {
      this.diverge(
        `When recorded, ${named([task])} read ${describeEntry(unclaimed)}, and now it did not.`,
      );
    }
    if (threw && !threwNow) {
      this.diverge(`The game threw in ${named([task])} when recorded, but not now.`);
    }
    this.onTaskEnd?.();
  }

  answer({ kind, name, index }: Question, predicted: Wire | undefined): Wire | undefined {
    const answers = this.present?.answers;
    if (!answers?.size) return predicted;
    const key = answerKey(kind, name, index);
    const entry = answers.get(key);
    answers.delete(key);
    return entry ? wireOf(entry) : predicted;
  }

  warn(warning: Warning): void {
    const { topic, subject, message } = warning;
    if (topic !== OWN_SCRIPT && topic !== OUTSIDE_SCRIPT) return;
    this.replayEnding.noteFailure(warning);
    if (topic === OWN_SCRIPT && !this.replayEnding.failedWhenRecorded(subject)) {
      this.fail(`${printable(message)} It did when recorded.`);
    }
  }

  lack(name: string): void {
    this.fail(`The recording needs ${printable(name)}, and that could not be had.`);
  }

  threw(how: 'error' | 'rejection', message: string, error: unknown): void {
    const { present } = this;
    if (how === 'rejection') {
      this.replayEnding.noteRejection({ tick: this.tickOfLastTask, error: error ?? message });
      return;
    }
    if (!present) return;
    present.threwNow = true;
    const thrown = { tick: this.tick + 1, error: error ?? message };
    if (present.threw) this.replayEnding.noteCrash(thrown);
    else if (!this.unchecked) {
      const what = `The game threw in ${named([present.task])}`;
      this.stop ??= stopForThrow(what, thrown.tick, thrown.error, false);
    }
  }

  private open(tick: number): TickRecord | undefined {
    try {
      const record = withoutRecording(() => this.reader.read(tick));
      this.plan = planOf(record.entries);
      const starts = this.plan.tasks[0]?.task.source === 'start';
      if (tick === 0 && !starts) throw damaged('it does not begin with the loading of the page');
      this.replayEnding.beginTick(record);
      this.journal.begin(this.plan.facts);
      this.suspects = { all: [], draw: [], text: [] };
      return record;
    } catch (error) {
      this.stop = { status: 'error', tick, message: messageOf(error) };
      return undefined;
    }
  }

  private async finish(record: TickRecord, firstTask: number): Promise<void> {
    const { plan, suspects } = this;
    for (const task of plan.tasks.slice(firstTask)) {
      if (this.stop?.status === 'error') return;
      await this.run(task);
    }
    if (this.stop?.status === 'error') return;
    const now = this.checker.afterTick('watch.all' in plan.checks);
    const { mismatch } = this.journal;
    if (mismatch) this.diverge(mismatch.message);
    if (this.level !== 'none' && this.comparesWatch) {
      this.diverge(compareWatch(plan.checks, now, suspects));
    }
    if (this.level === 'all') {
      this.diverge(
        compareText(plan.checks, now, suspects) ??
          compareDraws(record, this.checker.running, suspects),
      );
    }
    if (plan.rejected && !(await this.replayEnding.rejectsAgain(record.tick))) {
      this.diverge(
        `A promise was rejected after ${named(suspects.all)} when recorded, but not now.`,
      );
    }
    if (record.tick === this.reader.lastTick) this.stop ??= await this.replayEnding.stop();
    this.tick = record.tick;
  }

  private async run(plan: TaskPlan): Promise<void> {
    const { task } = plan;
    if (task.source === 'stray') return this.awaitStray(plan);
    const callback = findCallback(task);
    if (!callback) {
      return this.diverge(
        `The recording has ${named([task])}, but the game has set up no such thing.`,
      );
    }
    for (const load of activity.loads) if (!(await this.have(load))) return;
    const load = withoutRecording(() => callback.awaits?.(task));
    if (load && !(await this.have(load))) return;
    const ended = this.taskEnd();
    await new Promise<void>((started) => {
      const first = (): void => {
        this.expected = plan;
        runTask(callback, undefined, task);
      };
      inNextTurn(first, () => started(endTask()));
    });
    if (taskState() === 'held') await this.have({ name: activity.awaited, done: ended });
  }

  /** Such code cannot be started, only waited for. */
  private async awaitStray(plan: TaskPlan): Promise<void> {
    if (this.earlyStrays > 0) this.earlyStrays--;
    else {
      this.expected = plan;
      await this.have({ name: 'game code that ran outside any task', done: this.taskEnd() });
    }
  }

  private taskEnd(): Promise<void> {
    return new Promise((resolve) => {
      this.onTaskEnd = resolve;
    });
  }

  private have({ name, done }: Load): Promise<boolean> {
    return new Promise((resolve) => {
      const timer = realTimeout(() => {
        this.fail(
          `The replay waited ${PATIENCE_SECONDS} seconds for ${printable(name)}, and timed out.`,
        );
        resolve(false);
      }, PATIENCE_SECONDS * 1000);
      const settle = (had: boolean): void => {
        clearRealTimeout(timer);
        if (!had) this.lack(name);
        resolve(had);
      };
      done.then(
        () => settle(true),
        () => settle(false),
      );
    });
  }

  private fail(message: string): void {
    this.stop ??= { status: 'error', tick: this.tick + 1, message };
  }

  private diverge(message: string | undefined): void {
    if (!message || this.unchecked) return;
    this.stop ??= { status: 'diverged', tick: this.tick + 1, message };
  }
}
