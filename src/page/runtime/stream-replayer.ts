import { damaged } from '../../format/errors.ts';
import { type Checks, describeEntry } from '../../journal/journal.ts';
import { ReplayingJournal } from '../../journal/replaying.ts';
import type { DeterministicGlobals } from '../../sources/deterministic-globals.ts';
import type { Checker } from './checks.ts';
import {
  compareMessages,
  compareTask,
  compareText,
  compareWatch,
  named,
  type Suspects,
} from './compare-checks.ts';
import { inTurnOfItsOwn, lacked, PATIENCE_SECONDS, settledWithin, timedOut } from './pacing.ts';
import type { PageSession, Question, Realm, Start, Wire } from './runtime.ts';
import type { Task, Warning } from './schema.ts';
import { begin, prepare } from './start.ts';
import type { PlayedTick, ReplayNote, TickToPlay, WorkerNews } from './streams.ts';
import {
  activity,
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

type StreamOptions = {
  watch?: string;
  /** Whether the file holds checks of that very expression. */
  comparesWatch?: boolean;
  onNote(note: ReplayNote): void;
  onWorker(news: WorkerNews): void;
};

/** Runs the recorded tasks of a page or a worker, in the realm that it is made in. */
export class StreamReplayer implements PageSession {
  readonly live = false;
  readonly checker: Checker;
  private readonly realm: Realm;
  private readonly options: StreamOptions;
  private readonly journal = new ReplayingJournal('none');
  private tick = 0;
  private level: Checks = 'all';
  private begun = false;
  private failed = false;
  private suspects: Suspects = { all: [], draw: [], text: [] };
  /** The recorded task that is about to run, and the one that is running. */
  private expected: TaskPlan | undefined;
  private present: (TaskPlan & { callsBefore: number; threwNow: boolean }) | undefined;
  /** The browser tells of a rejection after its task, and the next tick may have begun by then. */
  private tickOfLastTask = 0;
  private earlyStrays = 0;
  private onTaskEnd: (() => void) | undefined;

  constructor(realm: Realm, start: Start, options: StreamOptions) {
    this.realm = realm;
    this.options = options;
    this.checker = prepare(this, start, options.watch);
  }

  readonly recall: DeterministicGlobals['recall'] = (kind, question) =>
    this.journal.recall(kind, question);

  /** The first call begins the realm's loading at once. Gives nothing if the tick cannot be finished. */
  async play({ tick, entries, checks }: TickToPlay): Promise<PlayedTick | undefined> {
    const plan = planOf(entries);
    Object.assign(this, { tick, level: checks, failed: false });
    this.journal.begin(plan.facts);
    this.suspects = { all: [], draw: [], text: [] };
    const tasks = [...plan.tasks];
    if (!this.begun) await this.load(tasks.shift());
    for (const task of tasks) if (!this.failed) await this.run(task);
    if (this.failed) return undefined;
    this.compareTick(plan);
    return { running: this.checker.running, suspects: this.suspects };
  }

  beginTask(task: Task): void {
    const plan = this.expected?.task.source === task.source ? this.expected : undefined;
    if (plan) this.expected = undefined;
    else this.earlyStrays++;
    this.present = plan && { ...plan, callsBefore: activity.drawCalls, threwNow: false };
  }

  endTask(): void {
    const now = this.checker.afterTask();
    const { present, suspects } = this;
    this.present = undefined;
    if (!present) return;
    this.tickOfLastTask = this.tick;
    const { task, answers, threw, threwNow } = present;
    const drew = activity.drawCalls > present.callsBefore;
    suspects.all.push(task);
    if (drew) suspects.draw.push(task);
    if (this.checker.touchedText) suspects.text.push(task);
    if (!threwNow && task.source !== 'start' && (drew || this.checker.touchedText || now.random)) {
      this.options.onNote({ type: 'play' });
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

  answer(question: Question, predicted: Wire | undefined): Wire | undefined {
    const answers = this.present?.answers;
    if (!answers?.size) return predicted;
    const key = answerKey(question);
    const entry = answers.get(key);
    answers.delete(key);
    return entry ? wireOf(entry) : predicted;
  }

  warn(warning: Warning): void {
    this.options.onNote({ type: 'warning', warning });
  }

  lack(name: string): void {
    this.fail(lacked(name));
  }

  threw(how: 'error' | 'rejection', message: string, thrown: unknown): void {
    const { present, options } = this;
    const error = thrown ?? message;
    if (how === 'rejection') options.onNote({ type: how, tick: this.tickOfLastTask, error });
    else if (present) {
      present.threwNow = true;
      const what = present.threw ? undefined : `The game threw in ${named([present.task])}`;
      options.onNote({ type: 'crash', tick: this.tick, error, what });
    }
  }

  diverge(message: string | undefined): void {
    if (message) this.options.onNote({ type: 'diverged', message });
  }

  noteTraffic(): void {}

  noteWorker(news: WorkerNews): void {
    this.options.onWorker(news);
  }

  beginIfNotYet(at = 0): void {
    if (this.begun) return;
    this.begun = true;
    begin(this.realm, at);
  }

  private load(plan: TaskPlan | undefined): Promise<void> {
    if (plan?.task.source !== 'start')
      throw damaged('it does not begin with the loading of the page');
    const ended = this.taskEnd();
    this.expected = plan;
    this.beginIfNotYet(plan.task.at);
    return ended;
  }

  private compareTick({ checks }: TickPlan): void {
    const { suspects, level } = this;
    const now = this.checker.afterTick('watch.all' in checks);
    this.diverge(this.journal.mismatch?.message);
    if (level !== 'none' && this.options.comparesWatch)
      this.diverge(compareWatch(checks, now, suspects));
    if (level === 'all') {
      this.diverge(compareText(checks, now, suspects) ?? compareMessages(checks, now, suspects));
    }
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
    await inTurnOfItsOwn(() => {
      this.expected = plan;
      runTask(callback, undefined, task);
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

  private async have({ name, done }: Load): Promise<boolean> {
    const state = await settledWithin(done, PATIENCE_SECONDS * 1000);
    if (state !== 'fulfilled') this.fail(state === 'pending' ? timedOut(name) : lacked(name));
    return state === 'fulfilled';
  }

  private fail(message: string): void {
    this.failed = true;
    this.options.onNote({ type: 'error', message });
  }
}
