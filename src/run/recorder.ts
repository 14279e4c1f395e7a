import { isChecked } from '../format/check-schedule.ts';
import type { Digest, SplitEntry } from '../format/entries.ts';
import { messageOf, RetickError } from '../format/errors.ts';
import { checkTickLimit, type Header } from '../format/header.ts';
import { checkLimit } from '../format/limits.ts';
import type {
  Attachment,
  Ending,
  RecordingWriter,
  StoredResult,
} from '../format/recording-writer.ts';
import { asRecorded } from '../format/values.ts';
import { BOOKMARK, COVERAGE, CRASH, INPUT } from '../journal/journal.ts';
import type { RecordingJournal } from '../journal/recording.ts';
import { realNow } from '../sources/event-loop.ts';
import { type Input, type InputEvent, inputProblem, isTaskOutcome } from '../sources/input.ts';
import { platform } from '../sources/saves.ts';
import { combine, digestToHex } from '../state/digest.ts';
import { CheckBudget } from './check-budget.ts';
import { toEntries } from './coverage.ts';
import { CoverageFinder } from './coverage-finder.ts';
import { drawsAttachment } from './draw-count.ts';
import { FlushTimer } from './flush-timer.ts';
import type { Game } from './game.ts';
import { portableSnapshot } from './portable-snapshot.ts';
import { ProvisionalTicks, type RecordedStep } from './provisional-ticks.ts';
import { RollingWindow } from './rolling-window.ts';
import type { Run } from './run.ts';
import type { Simulation } from './simulation.ts';
import { storedResultOf } from './stored-result.ts';

/** Sees each recorded tick, and may add optional chunks to the file. */
export interface TickObserver {
  afterTick(simulation: Simulation): void;
  attachments(): Attachment[];
}

export type RecorderParts = {
  simulation: Simulation;
  journal: RecordingJournal;
  writer: RecordingWriter;
  header: Header;
  /** The running hash of the ticks that `writer` already has. */
  running: Digest;
  observer?: TickObserver;
  /** How many ticks stay provisional. */
  rollback?: number;
  /** How many ticks the file keeps. */
  windowTicks?: number;
  checkBudget?: number;
  /** False where outcomes come through `deliver`, and no task's body runs. */
  runsTasks?: boolean;
  warn(message: string): void;
};

const MAX_CRASH_MESSAGE = 4096;

/** Steps a `Simulation`, and writes each tick with its entries and its check. */
export class Recorder<State> implements Run<State> {
  readonly header: Header;
  /** Sources of input that are polled, or that hold events back until a step is due. */
  readonly beforeStep = new Set<() => void>();
  readonly warn: (message: string) => void;
  readonly #runsTasks: boolean;
  readonly #simulation: Simulation;
  readonly #journal: RecordingJournal;
  readonly #writer: RecordingWriter;
  readonly #flushTimer: FlushTimer;
  readonly #observer: TickObserver | undefined;
  #running: Digest;
  readonly #coverage: CoverageFinder | undefined;
  readonly #provisional: ProvisionalTicks | undefined;
  readonly #window: RollingWindow | undefined;
  readonly #budget: CheckBudget | undefined;
  /** What the game's `result` gave at the end, which is asked only once. */
  #finalResult: { value: unknown } | undefined;
  readonly #queued: Input[] = [];
  #draws = 0;
  #stepping = false;
  #disposed = false;
  #status: 'playing' | 'finished' | 'crashed' | 'cut short' = 'playing';
  #finished: Uint8Array<ArrayBuffer> | undefined;

  constructor(parts: RecorderParts) {
    this.header = parts.header;
    this.warn = parts.warn;
    this.#runsTasks = parts.runsTasks ?? true;
    this.#simulation = parts.simulation;
    this.#journal = parts.journal;
    this.#writer = parts.writer;
    this.#flushTimer = new FlushTimer(parts.writer, parts.header.ticksPerSecond);
    this.#running = parts.running;
    this.#observer = parts.observer;
    const { fullCheck } = parts.simulation;
    this.#coverage = fullCheck && new CoverageFinder(fullCheck, parts.warn);
    if (parts.rollback)
      this.#provisional = new ProvisionalTicks(parts.rollback, parts.simulation, parts.warn);
    if (parts.windowTicks) this.#window = new RollingWindow(parts.windowTicks, parts.warn);
    if (parts.checkBudget)
      this.#budget = new CheckBudget(parts.checkBudget, parts.header.ticksPerSecond, parts.warn);
    parts.simulation.onWarning = parts.warn;
    this.#startTasks();
  }

  get tick(): number {
    return this.#simulation.tick;
  }

  get state(): State {
    return this.#simulation.state as State;
  }

  get game(): Game<State> {
    return this.#simulation.game;
  }

  get done(): boolean {
    return this.#status !== 'playing';
  }

  get checkEvery(): number {
    return this.#budget?.checkEvery ?? this.header.checkEvery;
  }

  /** Whether a task's body is still running. */
  get awaitsTasks(): boolean {
    return this.#simulation.tasks.inFlight > 0;
  }

  /** The label of each task whose outcome the game has not had yet. */
  get pendingTasks(): string[] {
    return this.#simulation.tasks.save().map(({ label }) => label);
  }

  get randomDraws(): number {
    return this.#simulation.generators.drawn;
  }

  /** A task's outcome, for the next step. */
  readonly deliver = (outcome: Input): void => {
    if (!this.done) this.#queued.push(outcome);
  };

  /** A marker for the next tick that comes from outside the game, so no replay checks it. */
  bookmark(name: string): void {
    this.#journal.add({ kind: BOOKMARK, name, value: undefined });
  }

  input(event: InputEvent): void {
    if (this.done) return;
    const problem = inputProblem(event);
    if (problem) throw new RetickError('usage', `Bad input: ${problem}.`, { argument: 'event' });
    checkLimit('entriesPerTick', this.#queued.length + 1);
    this.#queued.push(asRecorded(event, 'input'));
  }

  step(): void {
    this.#refuseInTick('step');
    if (this.done)
      throw new RetickError('invalid-call', 'The recording has ended, so it cannot step.', {
        method: 'step',
      });
    checkTickLimit(this.header, this.tick + 1);
    for (const poll of this.beforeStep) poll();
    const inputs = [
      ...(this.#provisional?.takeOutcomes(this.tick + 1) ?? []),
      ...this.#queued.splice(0),
    ];
    const { checkEvery } = this;
    const failure = this.#runTick(inputs);
    const step = this.#stepOf(inputs, checkEvery, failure === undefined);
    try {
      const provisional = this.#provisional;
      if (provisional && !failure) this.#write(provisional.add(step));
      else for (const each of [...(provisional?.finish() ?? []), step]) this.#write(each);
    } catch (error) {
      // The tick does not fit, or cannot be kept, so the file ends before it.
      if (this.#writer.tick < this.tick) this.#end('cut short');
      throw error;
    }
    if (failure) {
      this.#end('crashed');
      throw failure.thrown;
    }
    this.#observer?.afterTick(this.#simulation);
    this.#startTasks();
    this.#flushTimer.afterTick(this.tick === this.#simulation.firstTick);
  }

  async rollback(tick: number): Promise<void> {
    this.#refuseInTick('rollback');
    if (!this.#provisional || this.done) {
      const message = this.done
        ? 'The recording has ended, so its ticks are final.'
        : 'To roll back, record with an option such as { rollback: 8 }.';
      throw new RetickError('invalid-call', message, { method: 'rollback' });
    }
    const [kept, dropped] = this.#provisional.rollBack(tick);
    this.#running = kept.running;
    // The file has lost what these entries told a replay, so it must be told again.
    const widensCoverage = ({ template: [kind, name] }: SplitEntry): boolean =>
      kind === COVERAGE && name !== 'plain';
    if (dropped.some(({ entries }) => entries.some(widensCoverage))) this.#coverage?.startOver();
  }

  snapshot(): Uint8Array<ArrayBuffer> {
    this.#refuseInTick('snapshot');
    this.#refuseIfDisposed('snapshot');
    return portableSnapshot(this.#simulation);
  }

  draw(canvas?: HTMLCanvasElement, alpha?: number): void {
    this.#refuseInTick('draw');
    this.#refuseIfDisposed('draw');
    this.#draws++;
    this.#simulation.draw(canvas, alpha);
  }

  hash(): string {
    this.#refuseIfDisposed('hash');
    return digestToHex(this.#simulation.hash('peerHash'));
  }

  result(): unknown {
    this.#refuseIfDisposed('result');
    return this.#finalResult ? this.#finalResult.value : this.#simulation.result();
  }

  bytes(): Uint8Array<ArrayBuffer> {
    this.#refuseInTick('bytes');
    return this.#finished?.slice() ?? this.#writer.bytes(this.#ending());
  }

  finish(): Uint8Array<ArrayBuffer> {
    this.#refuseInTick('finish');
    if (!this.done) this.#end('finished');
    return this.bytes();
  }

  dispose(): void {
    this.#refuseInTick('dispose');
    if (this.#disposed) return;
    if (!this.done) this.#end('finished');
    this.#disposed = true;
    this.#simulation.dispose();
  }

  /** Returns what the game threw, if it did. */
  #runTick(inputs: Input[]): { thrown: unknown } | undefined {
    const simulation = this.#simulation;
    const journal = this.#journal;
    this.#stepping = true;
    try {
      for (const input of inputs) {
        journal.add({ kind: INPUT, name: '', value: input });
        if (input.type === 'task') simulation.tasks.settle(input.label);
      }
      simulation.advance(inputs);
      if (simulation.isAtSnapshot) return undefined;
      if (this.#window?.cutsAt(simulation.tick - 1, simulation)) this.#restartCoverage();
      const checked = isChecked(simulation.tick, this.checkEvery);
      const hash = (checked || simulation.tick === 0) && this.#hashWithinBudget();
      if (checked && hash) this.#running = combine(this.#running, hash);
      return undefined;
    } catch (thrown) {
      journal.add({ kind: CRASH, name: '', value: messageOf(thrown).slice(0, MAX_CRASH_MESSAGE) });
      return { thrown };
    } finally {
      this.#stepping = false;
    }
  }

  #restartCoverage(): void {
    this.#simulation.fullCheck?.forgetNumbers();
    this.#coverage?.startOver();
    for (const entry of toEntries({ restart: true })) this.#journal.add(entry);
  }

  #stepOf(inputs: Input[], checkEvery: number, isWhole: boolean): RecordedStep {
    const simulation = this.#simulation;
    const running = this.#running;
    const draws = this.#draws;
    const { tick } = simulation;
    const entries = this.#journal.take();
    const window = isWhole ? this.#window : undefined;
    this.#draws = 0;
    if (tick === simulation.firstTick) window?.noteSetup(simulation, entries);
    const cut = window?.cutsAt(tick, simulation) ? window.cutOf(simulation, running) : undefined;
    return {
      tick,
      entries,
      running,
      checkEvery,
      draws,
      cut,
      outcomes: this.#provisional ? inputs.filter(isTaskOutcome) : [],
    };
  }

  #write(step: RecordedStep | undefined): void {
    if (!step) return;
    this.#writer.checkEvery(step.checkEvery);
    this.#writer.addTick(step.entries, step.running, step.draws);
    if (step.cut) this.#writer.markStart(step.cut.start, step.cut.entries);
    if (this.#window) this.#writer.dropBefore(step.tick - this.#window.ticks);
  }

  #hashWithinBudget(): Digest {
    if (!this.#budget) return this.#hashTick();
    const started = realNow();
    const hash = this.#hashTick();
    this.#budget.note(realNow() - started);
    return hash;
  }

  #hashTick(): Digest {
    const simulation = this.#simulation;
    const coverage = this.#coverage;
    if (!coverage) return simulation.hash();
    const { digest, entries } = simulation.hashing(() => coverage.hashTick(simulation));
    for (const entry of entries) this.#journal.add(entry);
    return simulation.withGenerators(digest);
  }

  #startTasks(): void {
    if (this.#runsTasks) this.#simulation.tasks.start(this.deliver, this.#provisional?.finalTasks);
  }

  #ending(status = this.#status): Ending | undefined {
    if (status === 'cut short') return undefined;
    // The state has gone on since the last final tick, so only that tick's own check vouches for it.
    if (this.#provisional?.count)
      return this.#writer.isLastTickChecked ? { state: undefined } : undefined;
    const simulation = this.#simulation;
    const attachments = this.#observer?.attachments();
    if (status === 'crashed') return { state: undefined, attachments };
    const state = simulation.hash('endHash');
    if (status === 'finished') simulation.hashing(() => this.#coverage?.finish(simulation));
    const result = this.#coverage && this.#resultToStore(status === 'finished');
    const draws = drawsAttachment(result ? this.randomDraws : 0);
    return { state, attachments: [...(attachments ?? []), ...draws], result };
  }

  /** `result` may sort or otherwise change the state, which does harm only if play goes on. */
  #resultToStore(isFinal: boolean): StoredResult | undefined {
    const simulation = this.#simulation;
    try {
      if (!simulation.game.result || !(isFinal || simulation.resultIsPure())) return undefined;
      const value = simulation.result();
      if (isFinal) this.#finalResult = { value };
      return storedResultOf(value);
    } catch {
      return undefined;
    }
  }

  #end(status: 'finished' | 'crashed' | 'cut short'): void {
    // The last hash throws if the state has become unfit since it was checked. The ticks are kept.
    this.#status = 'cut short';
    const unwritten = this.#provisional?.finish() ?? [];
    if (status !== 'cut short') for (const step of unwritten) this.#write(step);
    if (this.#provisional && this.#runsTasks && status === 'finished')
      this.#simulation.tasks.start(this.deliver);
    this.#simulation.voices.connect(undefined);
    platform.flushSaves?.();
    this.#flushTimer.flush();
    const ending = this.#ending(status);
    this.#status = status;
    this.#finished = this.#writer.bytes(ending);
    this.#writer.close(ending);
  }

  #refuseIfDisposed(method: string): void {
    if (!this.#disposed) return;
    throw new RetickError('invalid-call', 'The run has been disposed of.', { method });
  }

  #refuseInTick(method: string): void {
    if (!this.#stepping) return;
    throw new RetickError('invalid-call', `run.${method}() cannot be called from inside a tick.`, {
      method,
    });
  }
}
