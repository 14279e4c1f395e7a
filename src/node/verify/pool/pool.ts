import { availableParallelism } from 'node:os';
import { RetickError } from '../../../format/errors.ts';
import type { VerifyOptions } from '../../../run/playback.ts';
import { failedOutcome, type RerunReport } from '../../../run/rerun-outcome.ts';
import { failedVerdict, hangError, type Verdict } from '../../../run/verdict.ts';
import type { OnChanged } from '../../../run/verify.ts';
import { type Engine, isSafari } from '../../browsers/engines.ts';
import type { GameDriver } from '../../driver/driver.ts';
import { type ProcessExit, VerifierProcess } from './process.ts';
import type { Answer, Job, Limits, TrialOptions } from './protocol.ts';
import { Semaphore } from './semaphore.ts';

/** Verifies many recordings at once, here or elsewhere. Whatever a file does, it gets a verdict. */
export interface Runner {
  /** How many files are worth handing it at a time. */
  readonly capacity: number;
  verify(bytes: Uint8Array, options: VerifyOptions, onChanged?: OnChanged): Promise<Verdict>;
  close(): Promise<void>;
}

/** What to replay with, on which engines, how many files at a time, and within what limits. */
export type Plan = { game: GameDriver; engines: readonly Engine[]; jobs?: number; limits: Limits };

/** Child processes, started as they are needed, that each replay one file at a time. */
export class Pool implements Runner {
  readonly capacity: number;
  private readonly plan: Omit<Plan, 'engines'>;
  private readonly engine: Engine;
  private readonly all = new Set<VerifierProcess>();
  private readonly idle: VerifierProcess[] = [];
  private readonly slots: Semaphore;
  private closed = false;

  constructor(plan: Omit<Plan, 'engines'>, engine: Engine) {
    this.plan = plan;
    this.engine = engine;
    // A browser keeps more than one core busy.
    const share = engine === 'node' ? 1 : 2;
    const wanted = plan.jobs ?? Math.ceil(availableParallelism() / share);
    // Safari allows one WebDriver session at a time.
    this.capacity = isSafari(engine) ? 1 : wanted;
    this.slots = new Semaphore(this.capacity);
  }

  /** Starts the processes for so many runs. Throws if the game does not build or the engine is missing. */
  async warmUp(runs = 1): Promise<void> {
    const starts = Array.from({ length: Math.min(runs, this.capacity) }, () => this.start());
    const outcomes = await Promise.allSettled(starts);
    for (const outcome of outcomes) {
      if (outcome.status === 'fulfilled') this.idle.push(outcome.value);
    }
    // One that did start is enough to go on with.
    if (this.idle.length === 0) await starts[0];
  }

  verify(bytes: Uint8Array, options: VerifyOptions, onChanged?: OnChanged): Promise<Verdict> {
    return this.submit({ type: 'verify', bytes, options }, onChanged) as Promise<Verdict>;
  }

  /** The same, but a replay that gets past that tick ends there, as `incomplete`. */
  verifyUntil(bytes: Uint8Array, options: VerifyOptions, until: number): Promise<Verdict> {
    return this.submit({ type: 'verify', bytes, options, until }) as Promise<Verdict>;
  }

  async rerun(bytes: Uint8Array, options?: TrialOptions): Promise<RerunReport> {
    const answer = await this.submit({ type: 'rerun', bytes, ...options });
    // A process that ended, or broke a limit, is answered by a verdict.
    return 'changes' in answer ? answer : failedOutcome(answer.message ?? '');
  }

  async close(): Promise<void> {
    this.closed = true;
    await Promise.all([...this.all].map((member) => this.retire(member)));
  }

  private submit(job: Job, onChanged?: OnChanged): Promise<Answer> {
    return this.slots.run(() => this.run(job, onChanged)).catch((error) => failedVerdict(error));
  }

  private async run(job: Job, onChanged?: OnChanged): Promise<Answer> {
    for (let retried = false; ; retried = true) {
      const member = (retried ? undefined : this.idle.pop()) ?? (await this.start());
      const outcome = await member.run(job, onChanged);
      if (member.reusable) this.idle.push(member);
      else await this.retire(member);
      if ('status' in outcome) return outcome;
      this.throwIfClosed();
      if (retried || isFilesFault(outcome, member)) {
        return verdictOf(outcome, this.plan.limits, this.engine);
      }
    }
  }

  private async start(): Promise<VerifierProcess> {
    this.throwIfClosed();
    const { plan, engine } = this;
    // The process comes first, so that it starts while the game is bundled.
    const member = new VerifierProcess(plan.limits, engine !== 'node');
    this.all.add(member);
    try {
      await member.open({ game: await plan.game.build(), engine });
      return member;
    } catch (error) {
      await this.retire(member);
      throw error;
    }
  }

  private throwIfClosed(): void {
    if (this.closed) throw new RetickError('interrupted', 'Verifying was stopped.');
  }

  private async retire(member: VerifierProcess): Promise<void> {
    await member.close();
    this.all.delete(member);
  }
}

/** A kill from outside, or what an earlier file left in the process, earns a second try. */
function isFilesFault({ ending }: ProcessExit, { files }: VerifierProcess): boolean {
  if (!ending) return false;
  return files === 1 || ending.cause === 'timeout' || ending.cause === 'tickTimeout';
}

function verdictOf({ how, ending }: ProcessExit, limits: Limits, engine: Engine): Verdict {
  if (!ending) return failedVerdict(`The process that replayed it ended (${how}).`);
  const { cause, tick } = ending;
  const message = {
    exit: `The game ended its process with ${how}, as process.exit() does.`,
    timeout: `The replay took more than the limit of ${limits.timeout} s (--timeout).`,
    tickTimeout: hangError(limits.tickTimeout).message,
    maxMemory: `The replay needed more memory than the limit of ${limits.maxMemory} MB (--max-memory).`,
  }[cause];
  // A browser reports its ticks only now and then.
  const where = engine === 'node' && { tick: tick + 1 };
  const error =
    cause === 'exit'
      ? new RetickError('game-failed', message)
      : new RetickError('limit', message, { limit: cause });
  return { ...failedVerdict(error), ticks: Math.max(0, tick), ...where };
}
