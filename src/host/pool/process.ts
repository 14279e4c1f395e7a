import { type ChildProcess, fork } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { RetickError } from '../../format/errors.ts';
import type { Change, Verdict } from '../../run/verdict.ts';
import { reasonOf } from '../file-errors.ts';
import {
  type Ending,
  type FromChild,
  killGroup,
  type Limits,
  NOTES_FD,
  type Note,
  type Setup,
  type Task,
  type ToChild,
} from './protocol.ts';

/** How a process ended. With no `ending`, something outside killed it, or Node itself crashed. */
export type Death = { type: 'death'; how: string; ending?: Ending };

const CLOSE_MS = 8000;

/** One child process of the pool, as its parent sees it. */
export class VerifierProcess {
  /** How many files it has been given. */
  files = 0;
  /** False once it has ended, or a game has left something behind in it. */
  reusable = true;
  private readonly child: ChildProcess;
  private readonly inBrowser: boolean;
  private readonly ended: Promise<void>;
  private readonly spawned = new Set<number>();
  private ending: Ending | undefined;
  private death: Death | undefined;
  private deliver: ((message: FromChild | Death) => void) | undefined;

  constructor(limits: Limits, inBrowser: boolean) {
    this.inBrowser = inBrowser;
    // A browser that is killed leaves its profile behind.
    const scratch = inBrowser ? mkdtempSync(join(tmpdir(), 'retick-')) : undefined;
    const settings = JSON.stringify({ limits, inBrowser, parentPid: process.pid });
    this.child = fork(new URL('./child.js', import.meta.url), [settings], {
      // The watchdog must come first: V8's own limit ends in a native stack trace.
      execArgv: [`--max-old-space-size=${2 * limits.maxMemory}`],
      env: { ...process.env, ...(scratch && { TMPDIR: scratch }) },
      serialization: 'advanced',
      // The game's logging goes to stderr.
      stdio: ['ignore', 2, 2, 'ipc', 'pipe'],
      // In a group of its own, it gets no Ctrl-C, which would look like a crash.
      detached: process.platform !== 'win32',
    });
    this.child.on('message', (message: FromChild) => this.deliver?.(message));
    this.ended = Promise.all([this.exit(), this.readNotes()]).then(([how]) => {
      for (const pid of this.spawned) killGroup(pid);
      if (scratch) rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
      this.death = { type: 'death', how, ending: this.ending };
      this.deliver?.(this.death);
    });
  }

  /** Throws if the engine cannot be started, such as for a missing browser. */
  async open(setup: Setup): Promise<void> {
    const reply = await this.ask({ type: 'open', setup });
    if (reply.type === 'opened' && reply.problem) throw new RetickError('usage', reply.problem);
  }

  async verify(task: Task, onChanged?: (changed: Change[]) => unknown): Promise<Verdict | Death> {
    this.files++;
    let reply = await this.ask({ type: 'verify', ...task });
    while (reply.type === 'changed') {
      onChanged?.(reply.changed);
      reply = await this.ask({ type: 'warned' });
    }
    if (reply.type !== 'verdict') return reply as Death;
    this.reusable &&= reply.reusable;
    return reply.verdict;
  }

  /** Resolves once the process and all that it started are gone. */
  async close(): Promise<void> {
    const { child } = this;
    const kill = (): void => {
      const running = child.exitCode === null && child.signalCode === null;
      if (running && child.pid) killGroup(child.pid);
    };
    const timer = setTimeout(kill, CLOSE_MS);
    if (!this.inBrowser) kill();
    else if (child.connected) child.disconnect();
    await this.ended;
    clearTimeout(timer);
  }

  private ask(message: ToChild): Promise<FromChild | Death> {
    return new Promise((resolve) => {
      if (this.death) return resolve(this.death);
      this.deliver = resolve;
      // If it cannot be sent, the process is dying, and its death is the answer.
      this.child.send(message, () => {});
    });
  }

  private exit(): Promise<string> {
    return new Promise<string>((resolve) => {
      this.child.on('error', (error) => resolve(reasonOf(error)));
      this.child.on('exit', (code, signal) => resolve(signal ?? `code ${code}`));
    }).finally(() => {
      this.reusable = false;
    });
  }

  private async readNotes(): Promise<void> {
    try {
      for await (const line of createInterface(this.child.stdio[NOTES_FD] as Readable)) {
        const { ending, spawned, exited }: Note = JSON.parse(line);
        this.ending ??= ending;
        if (spawned) this.spawned.add(spawned);
        if (exited) this.spawned.delete(exited);
      }
    } catch {
      // The process never started, or died in mid-line. Its exit tells the rest.
    }
  }
}
