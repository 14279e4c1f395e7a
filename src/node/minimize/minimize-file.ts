import { RetickError } from '../../format/errors.ts';
import { RecordingReader } from '../../format/recording-reader.ts';
import { show } from '../../format/text.ts';
import { compileExpression } from '../../query/script-evaluator.ts';
import { crashKey } from '../../run/crash-key.ts';
import { checkKind } from '../../run/policy.ts';
import type { RerunOutcome, RerunReport } from '../../run/rerun-outcome.ts';
import { type Plan, Pool } from '../verify/pool/pool.ts';
import { Minimizer, type PlaySize } from './minimizer.ts';
import { modulePlay } from './module-play.ts';
import { pagePlay } from './page-play.ts';
import type { EditablePlay } from './play.ts';

type MinimizeRequest = {
  until?: string;
  signal: AbortSignal;
  /** Called after each rerun, with the smallest play so far. */
  onProgress(size: PlaySize, reruns: number): void;
};

type Minimized = Pick<RerunOutcome, 'at' | 'message'> & {
  bytes: Uint8Array;
  before: PlaySize;
  after: PlaySize;
  reruns: number;
  /** False if it was stopped. */
  isComplete: boolean;
};

/** The least input and time that gives a recording's crash, or makes `until` true. */
export async function minimizeFile(
  plan: Plan,
  bytes: Uint8Array,
  { until, signal, onProgress }: MinimizeRequest,
): Promise<Minimized> {
  const { header } = new RecordingReader(bytes);
  checkKind(header, plan.game.spec.kind);
  // A page could only say that it did not load.
  if (until !== undefined && header.kind === 'page') compileExpression(until);
  // Hashing would take most of each trial's time.
  const playOf = (file: Uint8Array, checkEvery = 0): EditablePlay =>
    header.kind === 'page'
      ? pagePlay(new RecordingReader(file))
      : modulePlay(new RecordingReader(file), checkEvery);
  const whole = (play: EditablePlay): Uint8Array => play.edited(new Set(play.events), []);
  const sizeOf = (play: EditablePlay, file: Uint8Array): PlaySize => ({
    events: play.events.length,
    ticks: new RecordingReader(file).lastTick,
    seconds: play.seconds,
  });
  const pool = new Pool({ ...plan, jobs: 1 }, plan.engines[0]);
  const rerun = (file: Uint8Array): Promise<RerunReport> =>
    pool.rerun(file, { until, isQuiet: true });
  try {
    await pool.warmUp();
    const original = playOf(bytes);
    const before = sizeOf(original, bytes);
    const first = await rerun(whole(original));
    const fails = (outcome: RerunReport): boolean =>
      until === undefined
        ? outcome.status === 'crashed' && crashKey(outcome) === crashKey(first)
        : outcome.until?.isReached === true;
    if (!fails(first) || !first.bytes) throw nothingToMinimize(first, until);
    let [size, reruns] = [before, 1];
    const minimizer: Minimizer = new Minimizer(first.bytes, {
      async stillFails(file) {
        onProgress(size, reruns++);
        const outcome = await rerun(file);
        return fails(outcome) ? outcome.bytes : undefined;
      },
      playOf,
      onSmaller: (play) => (size = sizeOf(play, minimizer.bytes)),
      signal,
    });
    await minimizer.run().catch((error) => signal.aborted || Promise.reject(error));
    const last = await rerun(whole(playOf(minimizer.bytes, header.checkEvery)));
    const result = (fails(last) && last.bytes) || minimizer.bytes;
    const { at, message } = first;
    return {
      bytes: result,
      at,
      message,
      before,
      after: sizeOf(playOf(result), result),
      reruns,
      isComplete: !signal.aborted,
    };
  } finally {
    await pool.close();
  }
}

function nothingToMinimize(
  { status, message, until: condition, tick }: RerunReport,
  until: string | undefined,
): RetickError {
  if (status === 'error') return new RetickError('game-failed', message ?? '');
  const ending = status === 'crashed' ? ` before the game crashes at tick ${tick}` : '';
  const problem =
    until === undefined
      ? "This play does not crash on this build, so there is nothing to keep. Say what is wrong with --until, or name the file's own build with --builds."
      : (condition?.problem ?? `${show(until)} never becomes true in this play${ending}.`);
  return new RetickError('usage', problem, { argument: '--until' });
}
