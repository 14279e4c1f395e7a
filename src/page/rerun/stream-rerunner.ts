import { messageOf } from '../../format/errors.ts';
import { printable } from '../../format/text.ts';
import { stopped } from '../apis/event-view.ts';
import { taskTime } from '../runtime/clock.ts';
import {
  inTurnOfItsOwn,
  lacked,
  PATIENCE_SECONDS,
  pause,
  REJECTION_WAIT_MS,
  settledWithin,
  timedOut,
} from '../runtime/pacing.ts';
import type { Realm, RerunHooks, Start } from '../runtime/runtime.ts';
import type { Task } from '../runtime/schema.ts';
import { aboutOf, isPersonsInput, taskEntry } from '../runtime/schema.ts';
import { begin } from '../runtime/start.ts';
import type { RerunTick, StreamScript, WorkerNews } from '../runtime/streams.ts';
import type { Callback, Load, Timing } from '../runtime/tasks.ts';
import {
  activity,
  callbacksLike,
  callbacksOf,
  findCallback,
  runTask,
  taskState,
  withoutRecording,
} from '../runtime/tasks.ts';
import type { TaskPlan } from '../runtime/tick-plan.ts';
import type { Asker } from './answering.ts';
import { Arrivals, ownWork, unrecordedWork } from './arrivals.ts';
import { type Delivery, Dispatcher } from './dispatcher.ts';
import { Matcher } from './matching.ts';
import { RerunSession } from './rerun-session.ts';
import type { Occurrence, Step } from './steps.ts';
import { Agenda, stepsOf } from './steps.ts';
import { TimerSchedule } from './timer-schedule.ts';

// Takes a page or a worker through its recorded steps, on today's code.

/** In tenths of a millisecond. What begins this near the end may just not have finished. */
const LAST_MOMENT = 5000;
const FRAME_TENTHS = 167;
/** For a message, or a promise that the recording lacks, which may never come. */
const SHORT_PATIENCE_MS = 1000;
/** Code that starts more work from each piece of it must not stop the clock. */
const MAX_IN_A_ROW = 1000;

export class StreamRerunner {
  readonly session: RerunSession;
  private readonly realm: Realm;
  private readonly script: StreamScript;
  private readonly steps: Step[];
  private readonly agenda: Agenda;
  private readonly matcher: Matcher;
  private readonly timers: TimerSchedule;
  private readonly arrivals: Arrivals;
  private readonly dispatcher: Dispatcher;
  private readonly deliveries = new Map<Occurrence, Delivery>();
  /** Callbacks that were waited for in vain once. */
  private readonly overdue = new WeakSet<Callback>();
  private readonly lastFrameTick: number;
  private done: RerunTick = { ticks: [], news: [] };
  private nextStep = 0;
  private nextTick = 0;
  private lastFrameAt = 0;

  constructor(
    realm: Realm,
    start: Start,
    script: StreamScript,
    onWorker: (news: WorkerNews) => void,
    watch?: string,
  ) {
    this.realm = realm;
    this.script = script;
    this.steps = stepsOf(script.ticks);
    this.agenda = new Agenda(this.steps, script.hasSubjects);
    this.matcher = new Matcher(this.agenda);
    this.timers = new TimerSchedule(this.agenda);
    this.arrivals = new Arrivals(this.agenda);
    this.lastFrameTick =
      this.steps.findLast(({ plans }) => plans[0]?.task.source === 'frame')?.tick ?? -1;
    const hooks: RerunHooks = {
      hear: (callback, real) => this.arrivals.add(callback, real),
      collect: (callback, event) => this.dispatcher.collect(callback, event),
      lacksAnswerFrom: (name) => {
        const lacks = !this.agenda.knows(aboutOf(name));
        if (lacks) this.session.noteLacking(printable(name), 'a failed request');
        return lacks;
      },
    };
    this.session = new RerunSession(
      { id: realm.id, start, watch },
      { ...script, steps: this.steps },
      hooks,
      {
        onTick: (tick) => this.done.ticks.push(tick),
        onNews: (news) => this.done.news.push(news),
        onWorker,
      },
    );
    this.dispatcher = new Dispatcher(this.session, (news) => this.done.news.push(news));
  }

  /** Reruns the stream's next tick, which has this number. The first call begins the realm's loading at once. */
  async play(tick: number): Promise<RerunTick> {
    const { session, steps, script } = this;
    session.tickNumber = tick;
    try {
      for (; steps[this.nextStep]?.tick === tick && !this.hasEnded; this.nextStep++)
        await this.take(steps[this.nextStep]);
      const isLast = this.nextTick === script.ticks.length - 1;
      if (isLast) await pause(REJECTION_WAIT_MS);
      session.carryOver(script.ticks[this.nextTick++].entries);
      session.endTick(isLast || this.hasEnded);
    } catch (error) {
      this.done.news.push({ type: 'error', message: messageOf(error) });
    }
    const { done } = this;
    this.done = { ticks: [], news: [] };
    return done;
  }

  private get hasEnded(): boolean {
    return this.done.news.some(({ type }) => type === 'crash' || type === 'error');
  }

  private async take(step: Step): Promise<void> {
    const { session, agenda, timers } = this;
    const { plans, at, occurrence } = step;
    const source = plans[0]?.task.source;
    if (source !== 'start') await this.catchUpTo(at);
    for (const plan of plans) agenda.pass(plan);

    if (source === 'start') await this.load(plans[0]);
    else if (occurrence) await this.deliver(step, occurrence);
    else if (source === 'frame') await this.runFrame(at, plans);
    else if (source === 'timer')
      for (const timer of timers.dueAt(plans[0].task)) await this.run(timer, { at }, { plans });
    else if (source !== 'stray') await this.runOther(plans[0]);
    this.noteTimersSet(plans);
    for (const plan of plans) session.answers.pass(plan);
    await this.runUnrecorded(at);
  }

  private noteTimersSet(plans: readonly TaskPlan[]): void {
    const recorded = plans.reduce((sum, { checks }) => sum + (checks.timers ?? 0), 0);
    this.timers.noteTimersSet(recorded, this.session.timersSet);
    this.session.timersSet = 0;
  }

  private load(plan: TaskPlan): Promise<void> {
    const ended = this.session.taskEnd();
    this.session.asker = { plans: [plan] };
    begin(this.realm, plan.task.at);
    return ended;
  }

  /** Runs the timers and frames before `at` that only today's code has. */
  private async catchUpTo(at: number): Promise<void> {
    const { session, script } = this;
    const tick = session.tickNumber;
    // A game that crashed asked for no more frames, and the fixed one does.
    const isPastCrash = tick > script.crashTick;
    const makesFrames = tick > this.lastFrameTick && (isPastCrash || this.lastFrameTick < 0);
    while (!this.hasEnded) {
      const wantsFrame = makesFrames && activity.framesRequested > 0;
      const frameAt = wantsFrame
        ? Math.max(this.lastFrameAt + FRAME_TENTHS, Math.round(10 * taskTime()))
        : at;
      const timer = this.timers.unrecordedBefore(Math.min(at, frameAt));
      // Rounding up must not take the clock past the recorded step, since it never goes back.
      if (timer) await this.runNew(timer, Math.min(10 * Math.ceil(Number(timer.due)), at));
      else if (frameAt < at) {
        await this.runFrame(frameAt, []);
        this.noteTimersSet([]);
        if (isPastCrash) session.endTick(false);
      } else return;
      await this.runUnrecorded(0);
    }
  }

  private async runFrame(at: number, plans: TaskPlan[]): Promise<void> {
    this.lastFrameAt = at;
    const requested = [...callbacksOf('frame')];
    const recorded = plans.flatMap(({ task }) => findCallback(task) ?? []);
    // A worker's frame may be cut into several ticks.
    const isAsRecorded =
      plans.length > 0 &&
      recorded.length === plans.length &&
      (this.realm.isWorker || requested.length === plans.length);
    for (const [index, callback] of (isAsRecorded ? recorded : requested).entries()) {
      await this.run(
        callback,
        { at },
        { plans: isAsRecorded || requested.length === plans.length ? [plans[index]] : plans },
      );
    }
  }

  private async runOther(plan: TaskPlan): Promise<void> {
    const callback = await this.find(plan.task);
    if (callback) await this.run(callback, plan.task, { plans: [plan] });
    else this.agenda.miss(plan);
  }

  /** Today's code may be waiting for something else first, which then cannot wait for its own turn. */
  private async find(task: Task): Promise<Callback | undefined> {
    const found = this.matcher.find(task, this.arrivals.has);
    const isAwaited = task.source === 'promise' || task.type === 'load';
    if (found || !isAwaited) return found;
    for (const callback of ownWork().filter(({ about }) => !about))
      await this.runNew(callback, task.at);
    await this.runUnrecorded(task.at);
    return this.matcher.find(task, this.arrivals.has);
  }

  /** Each recorded listener's step calls one of today's, and the last calls all that are left. */
  private async deliver(step: Step, occurrence: Occurrence): Promise<void> {
    const delivery =
      this.deliveries.get(occurrence) ?? (await this.startDelivery(step, occurrence));
    const { listeners, count, event } = delivery;
    const isLast = step.plans[0] === occurrence.plans.at(-1);
    if (isLast) this.deliveries.delete(occurrence);
    else this.deliveries.set(occurrence, delivery);
    const isOneEach = count === occurrence.plans.length;
    const plans = isOneEach ? step.plans : occurrence.plans;
    if (!isOneEach && !isLast && this.steps[this.nextStep + 1]?.tick !== step.tick)
      this.done.news.push({ type: 'regrouped' });
    for (const listener of listeners.splice(0, isLast ? count : 1)) {
      const isStopped = event?.cancelBubble && listener.target !== delivery.lastTarget;
      if (isStopped || (event && stopped.has(event))) continue;
      const fired = event ? undefined : (this.arrivals.take(listener) as Event | undefined);
      // Of an event that comes several times, this browser's may not be the recorded one.
      const real = event ?? (/^(load|message)$/.test(listener.type) ? fired : undefined);
      const asker: Asker = {
        plans,
        again: delivery.lastTarget !== undefined,
        event: real && (event ? 'dispatched' : 'fired'),
      };
      if (await this.run(listener, step.plans[0]?.task ?? step, asker, real))
        delivery.lastTarget = listener.target;
    }
  }

  private async startDelivery(step: Step, occurrence: Occurrence): Promise<Delivery> {
    const { type, whole, plans } = occurrence;
    const task = plans[0]?.task;
    const isInput = !this.agenda.hasSubjects && task && isPersonsInput(taskEntry(task));
    if (whole || isInput) return this.dispatcher.dispatch(step, occurrence);
    // What the game posted to itself may be a turn behind.
    if (type === 'message') await inTurnOfItsOwn(() => {});
    const first = await this.find(task);
    const listeners = first
      ? callbacksLike(task).filter(({ target }) => target === first.target)
      : [];
    const wanted = first?.target ? listeners : [first ?? []].flat();
    for (const listener of wanted) this.matcher.take(listener);
    return { listeners: wanted, count: wanted.length };
  }

  /** Runs the loads and promises that only today's code has, so that they take no time. */
  private async runUnrecorded(at: number): Promise<void> {
    if (
      10 * taskTime() > (this.steps.at(-1)?.at ?? 0) - LAST_MOMENT &&
      this.nextStep === this.steps.length - 1
    )
      return;
    for (let count = 0; count < MAX_IN_A_ROW && !this.hasEnded; count++) {
      for (const load of activity.loads) await this.have(load);
      const arrival = this.arrivals.takeUnrecorded(
        Math.max(at, this.steps[this.nextStep + 1]?.at ?? 0),
      );
      const callback =
        arrival?.callback ?? unrecordedWork(this.agenda).find((each) => !this.overdue.has(each));
      if (!callback) return;
      await this.runNew(callback, at, arrival?.real);
    }
  }

  private async runNew(callback: Callback, at: number, real?: unknown): Promise<void> {
    const missed = this.agenda.takeMissed(this.agenda.keyFor(callback));
    const plans = missed ? [missed] : [];
    const event = real instanceof Event ? 'fired' : undefined;
    await this.run(
      callback,
      { at: Math.max(at, Math.round(10 * taskTime())) },
      { plans, event },
      real,
    );
    this.noteTimersSet(plans);
  }

  /** False if what it waits for has not come. */
  private async run(
    callback: Callback,
    { at, turn, sender }: Timing,
    asker: Asker,
    real?: unknown,
  ): Promise<boolean> {
    if (callback.cancelled || this.hasEnded) return false;
    const timing = { at, turn, sender };
    const load = withoutRecording(() =>
      callback.awaits?.({ ...callback, about: undefined, ...timing } as Task),
    );
    const mayNeverCome = turn !== undefined || asker.plans.length === 0;
    if (load && !(await (mayNeverCome ? this.mayHave(load, callback) : this.have(load))))
      return false;
    const ended = this.session.taskEnd();
    await inTurnOfItsOwn(() => {
      this.session.asker = asker;
      runTask(callback as Callback<unknown>, real, timing);
    });
    if (taskState() === 'held') await this.have({ name: activity.awaited, done: ended });
    return true;
  }

  private async have({ name, done }: Load): Promise<boolean> {
    const state = await settledWithin(done, PATIENCE_SECONDS * 1000);
    if (state === 'fulfilled') return true;
    throw new Error(state === 'pending' ? timedOut(name) : lacked(name));
  }

  private async mayHave({ name, done }: Load, callback: Callback): Promise<boolean> {
    const isHere =
      (await settledWithin(done, this.overdue.has(callback) ? 0 : SHORT_PATIENCE_MS)) ===
      'fulfilled';
    if (isHere) return true;
    this.overdue.add(callback);
    if (callback.source === 'event')
      this.session.diverge(`Today's code does not send ${printable(name)}.`);
    return false;
  }
}
