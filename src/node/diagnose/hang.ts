import { once } from 'node:events';
import { url as debuggerUrl } from 'node:inspector';
import { Worker } from 'node:worker_threads';
import type { Diagnosis, DiagnosisResult } from '../../diagnose/diagnosis.ts';
import { describeCondition } from '../../diagnose/module/runs/condition.ts';
import { SCRIPT_NAME } from '../../diagnose/module/runs/debug-build.ts';
import { heartbeat } from '../../diagnose/module/runs/heartbeat.ts';
import { defined } from '../../format/assert.ts';
import { RetickError } from '../../format/errors.ts';
import { ownFrame } from '../../format/source-location.ts';
import { failedVerdict } from '../../run/verdict.ts';
import { active } from '../../sources/deterministic-globals.ts';
import type { HangWatchdogData, Stopped } from './watchdog.ts';

const IDLE_BEAT_MS = 100;

/**
 * Watches the games of this process until it exits. If one hangs, this unwinds it and resolves,
 * and whatever was running that game never settles.
 */
export async function whenHung(seconds: number): Promise<DiagnosisResult> {
  // A game that is stopped at a breakpoint has not hung.
  if (debuggerUrl()) return new Promise(() => {});
  const { beats } = heartbeat;
  const workerData: HangWatchdogData = { beats, limitMs: seconds * 1000, scriptName: SCRIPT_NAME };
  const watchdog = new Worker(new URL('./watchdog.js', import.meta.url), { workerData });
  const stopping = once(watchdog, 'message');
  // Node must still notice a `load` that waits for nothing.
  watchdog.unref();
  // Waiting for a browser is no hang.
  setInterval(() => beats[0]++, IDLE_BEAT_MS).unref();
  const [stopped] = await stopping;
  // Unwinding skipped the `finally` that gives the native globals back.
  active.runGlobals = undefined;
  return { diagnosis: verdictOf(stopped, seconds) };
}

function verdictOf({ stack, grew }: Stopped, seconds: number): Diagnosis {
  const { debugBuild, condition, tick, phase } = defined(
    heartbeat.last,
    'a game that hangs has begun to run',
  );
  const when = phase === 'module' ? 'as it loaded' : `at tick ${tick}`;
  const run = condition ? ` in ${describeCondition(condition)}` : '';
  const limit = grew
    ? 'it took another GB of memory and still went on'
    : `it did not return within the limit of ${seconds} s (--tick-timeout)`;
  const location = ownFrame(debugBuild.framesIn(stack));
  const error = new RetickError('limit', `The game hung ${when}${run}: ${limit}.`, {
    limit: grew ? 'maxMemory' : 'tickTimeout',
  });
  const verdict = failedVerdict(error, undefined, location && { ...location, phase });
  return { ...verdict, ticks: Math.max(0, tick - 1), tick };
}
