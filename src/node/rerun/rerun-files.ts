import { once } from 'node:events';
import { messageOf } from '../../format/errors.ts';
import { failedOutcome, type RerunOutcome } from '../../run/rerun-outcome.ts';
import type { Engine } from '../browsers/engines.ts';
import { writeOutput } from '../files/atomic-write.ts';
import { readOrigin, withMark } from '../files/origin.ts';
import { readRecording } from '../files/read.ts';
import { inOrder } from '../verify/in-order.ts';
import { type Plan, Pool } from '../verify/pool/pool.ts';

export type FileOutcome = Omit<RerunOutcome, 'bytes'> & {
  file: string;
  engine: Engine;
  /** The new recording, if one was written. */
  written?: string;
};

type RerunBatch = {
  files: readonly string[];
  /** Where the only file's new recording goes. */
  output?: string;
  /** Whether each file that ran to its end is replaced by its new recording. */
  update?: boolean;
  signal: AbortSignal;
  /** Called in the order of `files`. */
  onOutcome(outcome: FileOutcome, seconds: number): void;
};

/** Gives each file one outcome, until the signal stops it. */
export async function rerunFiles(plan: Plan, batch: RerunBatch): Promise<void> {
  const { files, signal } = batch;
  const [engine] = plan.engines;
  const pool = new Pool(plan, engine);
  const interrupted = once(signal, 'abort');
  const timed = async (file: string): Promise<[FileOutcome, number]> => {
    const startedAt = performance.now();
    const outcome = await rerunFile(pool, file, batch).catch((error) =>
      failedOutcome(messageOf(error)),
    );
    signal.throwIfAborted();
    return [{ file, ...outcome, engine }, (performance.now() - startedAt) / 1000];
  };
  try {
    await Promise.race([interrupted, pool.warmUp(files.length)]);
    await Promise.race([
      interrupted,
      inOrder(files, pool.capacity, timed, (each) => batch.onOutcome(...each)),
    ]);
  } finally {
    await pool.close();
  }
}

async function rerunFile(
  pool: Pool,
  file: string,
  { output, update, signal }: RerunBatch,
): Promise<Omit<FileOutcome, 'file' | 'engine'>> {
  const { bytes, ...outcome } = await pool.rerun(readRecording(file));
  // A crash ends the play early, so its file must not take the place of the whole.
  const target = output ?? (update && outcome.status !== 'crashed' ? file : undefined);
  if (!bytes || target === undefined || signal.aborted) return outcome;
  writeOutput(target, withMark(bytes, readOrigin(file)?.mark));
  return { ...outcome, written: target };
}
