// The program that each process of the pool runs: one replayer, one file at a time.

import { PassThrough } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { defined } from '../../../format/assert.ts';
import { serializeError } from '../../../format/error-data.ts';
import { type Change, messageOf } from '../../../format/errors.ts';
import { printable } from '../../../format/text.ts';
import { rerunWith } from '../../../run/rerun.ts';
import type { Replayer } from '../../../run/session.ts';
import { failedVerdict } from '../../../run/verdict.ts';
import { verifyWith } from '../../../run/verify.ts';
import { STOP_SIGNALS } from '../../files/stop-signals.ts';
import { driverFor } from '../../games/open-game.ts';
import { LeakedGlobals } from './leaked-globals.ts';
import { plainVerdict } from './plain-verdict.ts';
import {
  type Answer,
  Cell,
  type ChildSetup,
  type FromChild,
  type Job,
  killGroup,
  noteEnding,
  type ToChild,
} from './protocol.ts';
import type { WatchdogData } from './watchdog.ts';

const CLOSE_MS = 5000;
const HEARTBEAT_MS = 250;
const CLEAR_TO_LINE_END = '\x1b[K';

const settings: Omit<WatchdogData, 'cells'> = JSON.parse(process.argv[2]);
const cells = new Int32Array(new SharedArrayBuffer(12));
// A library that finds `process.send` takes it for a process manager's, and would talk to the pool.
const sendToParent = process.send?.bind(process);
process.send = undefined;
let opening: Promise<Replayer> | undefined;
let leakedGlobals: LeakedGlobals | undefined;
let resume: (() => void) | undefined;
let tasks = 0;
let stopping = false;

function send(message: FromChild): void {
  if (!stopping) sendToParent?.(message, () => {});
}

async function open({ game, engine }: ChildSetup): Promise<void> {
  try {
    opening = driverFor(game).then((driver) => driver.startReplayer(engine));
    await opening;
    if (!settings.inBrowser) leakedGlobals = new LeakedGlobals();
    send({ type: 'opened' });
  } catch (error) {
    send({ type: 'opened', error: serializeError(error) });
  }
}

async function answerTo(job: Job, replayer: Replayer): Promise<Answer> {
  if (job.type === 'verify') {
    return plainVerdict(
      await verifyWith(replayer, job.bytes, job.options, {
        onChanged: warn,
        onTick: noteTick,
        until: job.until,
      }),
    );
  }
  const usual = console;
  if (job.isQuiet) globalThis.console = new usual.Console(new PassThrough().resume());
  return rerunWith(replayer, job.bytes, { onTick: noteTick, until: job.until }).finally(() => {
    globalThis.console = usual;
  });
}

async function run(job: Job): Promise<void> {
  const replayer = await defined(opening, 'the pool opens a process before it sends a file');
  // Not before the first file: a process may be slow to start, and no game has run in it yet.
  if (cells[Cell.heartbeat]++ === 0) {
    setInterval(() => cells[Cell.heartbeat]++, HEARTBEAT_MS).unref();
  }
  cells[Cell.tick] = -1;
  cells[Cell.task] = ++tasks;
  const answer = await answerTo(job, replayer).catch((error) => failedVerdict(error));
  // An error may mean that the browser has crashed. Memory is seldom given back.
  const clean = leakedGlobals ? leakedGlobals.sweep() : answer.status !== 'error';
  const hasMemoryLeft = process.memoryUsage.rss() < (settings.limits.maxMemory * 2 ** 20) / 2;
  cells[Cell.task] = 0;
  send({ type: 'answer', answer, reusable: clean && hasMemoryLeft });
}

function noteTick(tick: number): void {
  cells[Cell.tick] = tick;
}

/** Waits until the warning is out, so that it comes before anything that a tick logs. */
async function warn(changed: readonly Change[]): Promise<void> {
  cells[Cell.task] = 0;
  await new Promise<void>((resolve) => {
    resume = resolve;
    send({ type: 'changed', changed });
  });
  cells[Cell.task] = tasks;
}

async function stop(): Promise<void> {
  if (stopping) return;
  stopping = true;
  const closing = opening?.then((replayer) => replayer.close()).catch(() => {});
  await Promise.race([closing, delay(CLOSE_MS)]);
  killGroup(process.pid);
}

new Worker(new URL('./watchdog.js', import.meta.url), { workerData: { ...settings, cells } })
  .on('message', stop)
  .unref();

process.on('disconnect', stop);
// On Windows it shares the command's console, and must close its browser when that is closed.
if (process.platform === 'win32') for (const signal of STOP_SIGNALS) process.on(signal, stop);
process.on('exit', () => noteEnding({ cause: 'exit', tick: cells[Cell.tick] }));
// Ticks are synchronous, so such an error is in none of them. A browser too would only log it.
process.on('uncaughtException', (error) => {
  if (!stopping) console.error(`Uncaught, outside any tick: ${printable(messageOf(error))}`);
});
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', stop);
  if (!stream.isTTY || process.env.TERM === 'dumb') continue;
  // What the game logs takes the place of the parent's progress bar.
  const write = stream.write.bind(stream) as (...parts: unknown[]) => boolean;
  stream.write = (...parts: unknown[]) => {
    write(CLEAR_TO_LINE_END);
    return write(...parts);
  };
}
process.on('message', (message: ToChild) => {
  if (message.type === 'open') void open(message.setup);
  else if (message.type === 'warned') resume?.();
  else void run(message);
});
// The parent may have left while this file was loading.
if (!process.connected) void stop();
