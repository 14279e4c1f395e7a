import { type ChildProcess, fork } from 'node:child_process';
import type { Socket } from 'node:net';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { assert } from '../../../format/assert.ts';
import { deserializeError } from '../../../format/error-data.ts';
import type { OnChanged } from '../../../run/verify.ts';
import { hasExited } from '../../browsers/processes.ts';
import { reasonOf } from '../../files/file-errors.ts';
import {
  type Answer,
  type ChildSetup,
  ENDING_FD,
  type FromChild,
  type Job,
  killGroup,
  type Limits,
  type ProcessEnding,
  type ToChild,
} from './protocol.ts';

/** How a process ended. With no `ending`, something outside killed it, or Node itself crashed. */
export type ProcessExit = { type: 'death'; how: string; ending?: ProcessEnding };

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
  private waits = 0;
  private exited: ProcessExit | undefined;
  private deliver: ((message: FromChild | ProcessExit) => void) | undefined;

  constructor(limits: Limits, inBrowser: boolean) {
    this.inBrowser = inBrowser;
    const settings = JSON.stringify({ limits, inBrowser, parentPid: process.pid });
    this.child = fork(new URL('./child.js', import.meta.url), [settings], {
      // The watchdog must come first: V8's own limit ends in a native stack trace.
      execArgv: [`--max-old-space-size=${2 * limits.maxMemory}`],
      serialization: 'advanced',
      // The game's logging goes to stderr.
      stdio: ['ignore', 2, 2, 'ipc', 'pipe'],
      // In a group of its own, it gets no Ctrl-C, which would look like a crash.
      detached: process.platform !== 'win32',
    });
    this.child.on('message', (message: FromChild) => this.deliver?.(message));
    this.ended = Promise.all([this.exit(), this.readEnding()]).then(([how, ending]) => {
      this.exited = { type: 'death', how, ending };
      this.deliver?.(this.exited);
    });
  }

  /** Throws if the engine cannot be started, such as for a missing browser. */
  async open(setup: ChildSetup): Promise<void> {
    const reply = await this.ask({ type: 'open', setup });
    if (reply.type === 'opened' && reply.error) throw deserializeError(reply.error);
  }

  async run(job: Job, onChanged?: OnChanged): Promise<Answer | ProcessExit> {
    this.files++;
    let reply = await this.ask(job);
    while (reply.type === 'changed') {
      onChanged?.(reply.changed);
      reply = await this.ask({ type: 'warned' });
    }
    if (reply.type === 'death') return reply;
    assert(reply.type === 'answer', 'a job is answered');
    this.reusable &&= reply.reusable;
    return reply.answer;
  }

  /** One with a browser gets time to close it, so that nothing is left when this resolves. */
  async close(): Promise<void> {
    const { child } = this;
    const kill = (): void => {
      if (child.pid && !hasExited(child)) killGroup(child.pid);
    };
    const timer = setTimeout(kill, CLOSE_MS);
    if (!this.inBrowser) kill();
    else if (child.connected) child.disconnect();
    await this.keepParentAlive(this.ended);
    clearTimeout(timer);
  }

  private async ask(message: ToChild): Promise<FromChild | ProcessExit> {
    if (this.exited) return this.exited;
    return this.keepParentAlive(
      new Promise((resolve) => {
        this.deliver = resolve;
        // If it cannot be sent, the process is dying, and its death is the answer.
        this.child.send(message, () => {});
      }),
    );
  }

  /** An idle process lets its parent exit, and then ends by itself. */
  private async keepParentAlive<Result>(until: Promise<Result>): Promise<Result> {
    const { child } = this;
    const handles = [child, child.channel, child.stdio?.[ENDING_FD] as Socket | undefined];
    this.waits++;
    for (const handle of handles) handle?.ref();
    try {
      return await until;
    } finally {
      if (--this.waits === 0) for (const handle of handles) handle?.unref();
    }
  }

  private exit(): Promise<string> {
    return new Promise<string>((resolve) => {
      this.child.on('error', (error) => resolve(reasonOf(error)));
      this.child.on('exit', (code, signal) => resolve(signal ?? `code ${code}`));
    }).finally(() => {
      this.reusable = false;
    });
  }

  /** None if the process never started, or was killed before it could say. */
  private readEnding(): Promise<ProcessEnding | undefined> {
    return text(this.child.stdio?.[ENDING_FD] as Readable)
      .then((lines) => JSON.parse(lines.split('\n')[0]))
      .catch(() => undefined);
  }
}
