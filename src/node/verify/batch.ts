import type { Change } from '../../format/errors.ts';
import type { VerifyOptions } from '../../run/playback.ts';
import { failedVerdict, playedToEnd, type Verdict } from '../../run/verdict.ts';
import type { Engine } from '../browsers/engines.ts';
import { readRecording } from '../files/read.ts';
import { inOrder } from './in-order.ts';
import type { Runner } from './pool/pool.ts';
import { type Repeats, repeated } from './repeat.ts';

export type FileVerdict = Verdict & {
  file: string;
  engine: Engine;
  repeats?: Repeats;
  /** An earlier file of the batch that has the same `inputDigest`. */
  duplicateOf?: string;
};

export type Batch = {
  files: readonly string[];
  options: VerifyOptions;
  repeat: number;
  signal: AbortSignal;
  /** Called before the file's first tick, where the runner can tell. */
  onChanged(file: string, changed: readonly Change[]): void;
  /** Called as soon as a file is done. */
  onProgress(): void;
  /** Called in the order of `files`. */
  onVerdict(verdict: FileVerdict, seconds: number): void;
};

/** Gives each file one verdict, until the signal stops it. */
export async function verifyBatch(runner: Runner, engine: Engine, batch: Batch): Promise<void> {
  const { files, options, signal } = batch;
  const firstWithDigest = new Map<string, string>();

  const verifyFile = async (file: string): Promise<Verdict> => {
    let bytes: Uint8Array;
    try {
      bytes = readRecording(file);
    } catch (error) {
      return failedVerdict(error);
    }
    const run = (): Promise<Verdict> =>
      runner.verify(bytes, options, (changed) => batch.onChanged(file, changed));
    return repeated(batch.repeat, runner.capacity, run);
  };
  const timed = async (file: string): Promise<[FileVerdict, number]> => {
    const startedAt = performance.now();
    const verdict = await verifyFile(file);
    signal.throwIfAborted();
    batch.onProgress();
    return [{ file, ...verdict, engine }, (performance.now() - startedAt) / 1000];
  };
  const deliver = ([verdict, seconds]: [FileVerdict, number]): void => {
    const { inputDigest, status, file } = verdict;
    // The digest of any other verdict covers only a beginning, which many files share.
    if (inputDigest && playedToEnd(status)) {
      const earlier = firstWithDigest.get(inputDigest);
      if (earlier === undefined) firstWithDigest.set(inputDigest, file);
      else verdict.duplicateOf = earlier;
    }
    batch.onVerdict(verdict, seconds);
  };

  await inOrder(files, runner.capacity, timed, deliver);
}
