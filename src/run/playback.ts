import type { TickRecord } from '../format/block-reader.ts';
import type { Digest } from '../format/entries.ts';
import { type Change, damaged, isRetickError, messageOf, RetickError } from '../format/errors.ts';
import type { Header } from '../format/header.ts';
import { RecordingReader } from '../format/recording-reader.ts';
import { show } from '../format/text.ts';
import { asRecorded } from '../format/values.ts';
import { rulesOf } from '../format/versions.ts';
import { type Checks, CRASH, INPUT } from '../journal/journal.ts';
import { ReplayingJournal } from '../journal/replaying.ts';
import { type Input, inputProblem, isTaskOutcome } from '../sources/input.ts';
import { memorySaves } from '../sources/saves.ts';
import { systemZone } from '../sources/zone.ts';
import { combine, EMPTY_DIGEST, sameDigest } from '../state/digest.ts';
import { CoverageFollower } from './coverage-follower.ts';
import { type GameSource, identityOf } from './game.ts';
import { type Instance, instantiate } from './instance.ts';
import { JournalTally } from './journal-tally.ts';
import {
  checkKind,
  compareBuilds,
  enforcePolicy,
  loweringHint,
  type VerifyPolicy,
} from './policy.ts';
import { type ExternalIo, globalsOutsideTicks, type RunStart, unrecorded } from './run-globals.ts';
import { Simulation } from './simulation.ts';
import { decodeSnapshot, type PortableSnapshot } from './snapshot-file.ts';
import { resultMismatch } from './stored-result.ts';
import {
  failedVerdict,
  makeVerdict,
  playedToEnd,
  type ReplayReport,
  type Stop,
  stopAtEnd,
  stopForThrow,
  type Verdict,
  warningFinding,
} from './verdict.ts';

/** How a recording is replayed, and what is asked of it. */
export type VerifyOptions = VerifyPolicy & {
  /** `all` unless given. `asserts` and `none` keep a recording useful after a refactor. */
  checks?: Checks;
  /** For `ctx.local`. It is `{}` unless given, whatever the recorder's was. */
  local?: unknown;
};

/** Runs a recording forwards and compares it with its checks. Verifying and seeking build on it. */
export class Playback {
  readonly reader: RecordingReader;
  readonly header: Header;
  readonly journal: ReplayingJournal;
  readonly start: RunStart;
  simulation!: Simulation;
  changed: Change[] = [];
  /** The running hash up to the last tick that was checked. */
  running: Digest = EMPTY_DIGEST;
  /** The state hash of the tick that ran last, if it was needed. */
  lastHash: Digest | undefined;
  /** Set once the recording is at its end, or cannot go on. */
  stop: Stop | undefined;
  readonly coverage = new CoverageFollower();
  readonly #source: GameSource;
  readonly #from: PortableSnapshot | undefined;
  readonly #io: ExternalIo;
  readonly #tally: JournalTally;
  #talliedTick = -1;
  /** What following the last tick's coverage showed. It counts as a check of the state. */
  #coverageDifference: string | undefined;

  private constructor(source: GameSource, reader: RecordingReader, options: VerifyOptions) {
    const { checks = 'all', local = {} } = options;
    if (!['all', 'asserts', 'none'].includes(checks)) {
      throw new RetickError('usage', `checks must be all, asserts or none, not ${show(checks)}.`, {
        argument: 'checks',
      });
    }
    this.#source = source;
    this.#from = reader.start && decodeSnapshot(reader.start.snapshot);
    if (this.#from && this.#from.tick !== reader.firstTick)
      throw damaged('its snapshot is of another tick');
    this.reader = reader;
    this.header = reader.header;
    this.start = { ...this.header, local: asRecorded(local, 'local') };
    this.journal = new ReplayingJournal(checks);
    if (rulesOf(this.header.formatVersion).answersNewQuestions) {
      this.journal.onNewQuestion = (asked) =>
        this.coverage.warn(
          `The game asked for ${asked}, which the recording lacks, so this machine answered. ` +
            'A cache that draw() shares with update() can cause that.',
        );
    }
    this.#io = { journal: this.journal, saves: memorySaves, zone: systemZone };
    this.#tally = new JournalTally(options.allow, this.header, this.#from);
  }

  /** Loads the game, and stands before tick 0. Throws if the file cannot be played with it. */
  static async open(
    source: GameSource,
    file: Uint8Array | RecordingReader,
    options: VerifyOptions,
  ): Promise<Playback> {
    const reader = file instanceof RecordingReader ? file : new RecordingReader(file);
    checkKind(reader.header, 'module');
    enforcePolicy(reader, options);
    const playback = new Playback(source, reader, options);
    const instance = await playback.loadInstance();
    const present = { ...identityOf(instance.game), ...instance.build };
    playback.changed = compareBuilds(reader.header, present, options.strict);
    playback.restart(instance);
    return playback;
  }

  get tick(): number {
    return this.simulation.tick;
  }

  /** Evaluates the game anew if it was given as a function, and runs its `load`. */
  async loadInstance(): Promise<Instance> {
    // What module code asked about the zone or the locale is stored with tick 0, unless the
    // recorder imported the game itself. Then this machine answers, and the hash has the last word.
    const journal = new ReplayingJournal('none', this.journal.facts);
    if (this.reader.lastTick >= 0) journal.begin(this.reader.read(this.reader.firstTick).entries);
    const runGlobals = globalsOutsideTicks(
      'module',
      this.start,
      unrecorded({ ...this.#io, journal }),
    );
    return instantiate(this.#source, runGlobals);
  }

  /** Goes back to before tick 0, with this instance of the game. */
  restart(instance: Instance): void {
    this.dispose();
    this.simulation = new Simulation(instance, this.start, this.#io, this.#from);
    this.running = EMPTY_DIGEST;
    this.stop = this.reader.lastTick < 0 ? stopAtEnd(this.reader) : undefined;
  }

  /** Runs the next tick and checks it. `stop` then says whether that was the last. */
  step(): void {
    const record = this.advance();
    if (record) this.check(record);
  }

  /** Runs the next tick and compares its journal, but not its state. */
  advance(): TickRecord | undefined {
    const tick = this.tick + 1;
    this.lastHash = undefined;
    let record: TickRecord;
    let inputs: Input[];
    try {
      record = this.reader.read(tick);
      if (tick > this.#talliedTick) this.#tally.add(record);
      this.#talliedTick = Math.max(tick, this.#talliedTick);
      this.journal.begin(record.entries);
      inputs = this.#inputsOf(record);
    } catch (error) {
      this.stop = { tick, status: failedVerdict(error).status, message: messageOf(error) };
      return undefined;
    }
    const crash = record.entries.findLast(({ kind }) => kind === CRASH);
    const { simulation } = this;
    const { fullCheck } = simulation;
    let difference: string | undefined;
    try {
      simulation.advance(inputs);
      const mayHaveCoverage = tick === 0 || record.entries.length > inputs.length;
      if (fullCheck && !simulation.isAtSnapshot && mayHaveCoverage) {
        difference = simulation.hashing(() =>
          this.coverage.follow(simulation, fullCheck, record.entries),
        );
      }
      // State that cannot be hashed ends a recording as a throw does.
      if (crash) simulation.hash();
    } catch (thrown) {
      this.stop = this.#stopForThrow(thrown, crash !== undefined);
      return undefined;
    }
    const mismatch = this.journal.end();
    if (mismatch) this.#diverge(mismatch.message, mismatch);
    else if (crash) {
      this.#diverge(`The game threw when recorded, but not now: ${show(crash.value)}`);
    }
    this.#coverageDifference = difference;
    return this.stop ? undefined : record;
  }

  /** Compares the tick that has just run with the recording, and notices the end. */
  check(record: TickRecord): void {
    const { reader } = this;
    const last = record.tick === reader.lastTick;
    if (this.journal.checks === 'all') {
      try {
        if (this.#coverageDifference) this.#diverge(this.#coverageDifference);
        else if (!this.#stateAgrees(record, last ? reader.endState : undefined)) {
          this.#diverge('The state or a random generator differs from the recording.');
        }
      } catch (thrown) {
        this.stop = this.#stopForThrow(thrown, false);
      }
    }
    if (last) this.stop ??= this.atEnd();
  }

  /** The state hash of the present tick, computed at most once. */
  hashNow(): Digest {
    this.lastHash ??= this.simulation.hash();
    return this.lastHash;
  }

  /** Why it stops after the file's last tick. */
  atEnd(): Stop {
    const { complete, endState, lastTick: tick } = this.reader;
    const checked = endState !== undefined || this.reader.schedule.includes(tick);
    if (checked || !complete) return stopAtEnd(this.reader);
    return { status: 'error', tick, message: damaged('its last check is missing').message };
  }

  /** With the game's result, where the run got that far. */
  report(stop: Stop, comparesResult = this.journal.checks === 'all'): ReplayReport {
    const { simulation, changed } = this;
    const findings = Array.from(this.coverage.warnings, warningFinding);
    const report = {
      stop,
      ticks: simulation.tick,
      changed,
      findings,
      startTick: this.#from?.tick,
      ...this.#tally.summary(),
    };
    const wasSetUp = simulation.tick >= simulation.firstTick + (stop.status === 'crashed' ? 1 : 0);
    if (!playedToEnd(stop.status) || !wasSetUp) return report;
    try {
      const result = simulation.result();
      const { endResult } = this.reader;
      const compares = endResult && stop.status === 'match' && comparesResult;
      const message = compares && simulation.game.result && resultMismatch(endResult, result);
      if (!message) return { ...report, result };
      return { ...report, stop: { status: 'diverged', tick: stop.tick, message } };
    } catch (thrown) {
      // After a crash the state may be half updated, and the crash is the news.
      if (stop.status === 'crashed') return report;
      const message = `result() threw: ${messageOf(thrown)}`;
      return { ...report, stop: { status: 'error', tick: stop.tick, message, thrown } };
    }
  }

  verdict(stop: Stop, comparesResult?: boolean): Verdict {
    const report = this.report(stop, comparesResult);
    return makeVerdict(this.header, report, this.simulation.instance.build.locate);
  }

  dispose(): void {
    try {
      this.simulation?.dispose();
    } catch (error) {
      // State that cannot be walked has stopped the replay already, with a better message.
      if (!this.stop?.thrown) throw error;
    }
  }

  #stateAgrees({ check, running }: TickRecord, endState: Digest | undefined): boolean {
    if (this.coverage.seesLess) return true;
    if (this.reader.start && this.simulation.isAtSnapshot) this.running = this.reader.start.running;
    else if (check !== undefined) {
      this.running = combine(this.running, this.hashNow());
      if ((this.running[0] & 255) !== check) return false;
    }
    if (running && !sameDigest(running, this.running)) return false;
    return !endState || sameDigest(endState, this.simulation.hash('endHash'));
  }

  #inputsOf({ entries, tick }: TickRecord): Input[] {
    const inputs: Input[] = [];
    for (const { kind, value } of entries) {
      if (kind !== INPUT) continue;
      const problem = isTaskOutcome(value) ? undefined : inputProblem(value);
      if (problem || tick === this.reader.firstTick)
        throw damaged(problem ?? 'it has input before the first step');
      const input = value as Input;
      if (input.type === 'task' && !this.simulation.tasks.settle(input.label)) {
        const task = `task ${show(input.label)}`;
        this.journal.fail(`The recording has an outcome for ${task}, which is not under way.`);
      }
      inputs.push(input);
    }
    return inputs;
  }

  #stopForThrow(thrown: unknown, recorded: boolean): Stop {
    const { tick } = this;
    if (isRetickError(thrown) && thrown.code === 'damaged') {
      return { status: 'error', tick, message: thrown.message };
    }
    const mismatch = recorded ? this.journal.end() : this.journal.mismatch;
    if (mismatch) return { status: 'diverged', tick, message: mismatch.message, thrown: mismatch };
    return stopForThrow('The game threw', tick, thrown, recorded);
  }

  #diverge(message: string, thrown?: unknown): void {
    const hint = loweringHint(this.header.lowered, this.simulation.instance.build.lowered);
    this.stop = { status: 'diverged', tick: this.tick, message: message + hint, thrown };
  }
}
