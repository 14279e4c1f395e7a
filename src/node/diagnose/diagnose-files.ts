import { diagnose } from '../../diagnose/diagnose.ts';
import type { DiagnosisResult } from '../../diagnose/diagnosis.ts';
import { Recording } from '../../diagnose/recording.ts';
import type { Tracer } from '../../diagnose/tracer.ts';
import { compareFiles } from '../../diagnose/two-files.ts';
import { versionOf } from '../../format/container.ts';
import { isRetickError, RetickError } from '../../format/errors.ts';
import { RecordingReader } from '../../format/recording-reader.ts';
import { checkKind } from '../../run/policy.ts';
import { failedVerdict } from '../../run/verdict.ts';
import type { GameDriver, TracerOptions } from '../driver/driver.ts';
import { readRecording } from '../files/read.ts';
import { trimmed } from '../rerun/trimmed.ts';
import { blameEdit } from './blame.ts';

type DiagnoseRequest = TracerOptions & { game: GameDriver; file: string; otherFile?: string };

/** Diagnoses one recording on disk, or two of one match. */
export async function diagnoseFiles(request: DiagnoseRequest): Promise<DiagnosisResult> {
  const { game, file, otherFile, ...options } = request;
  if (otherFile !== undefined && options.older) {
    const message = 'Give a second file or --against, not both.';
    throw new RetickError('usage', message, { argument: '--against' });
  }
  if (otherFile !== undefined && options.local !== undefined) {
    const message = '--local is for one file: of two, each is replayed with its own.';
    throw new RetickError('usage', message, { argument: '--local' });
  }
  const files =
    otherFile === undefined
      ? [readRecording(file)]
      : await fromOneTick(game, [file, otherFile].map(readRecording));
  const formatVersion = versionOf(files[0]) === 1 ? 1 : undefined;
  const tracer = await game.openTracer({ ...options, formatVersion });
  const result = await withTracer(tracer, () => {
    const recordings = files.map((bytes) => new Recording(bytes));
    for (const { header } of recordings) checkKind(header, game.spec.kind);
    const [first, second] = recordings;
    if (!second) return diagnose(tracer, first);
    return tracer.diagnosePair([first, second], compareFiles(first, second));
  });
  const { older } = options;
  if (older) await blameEdit(result.diagnosis, { ...options, game, older, bytes: files[0] });
  return result;
}

/** A player who joined late has a file that starts later, and the other is cut to match. */
async function fromOneTick(game: GameDriver, files: Uint8Array[]): Promise<Uint8Array[]> {
  let starts: number[];
  try {
    starts = files.map((bytes) => new RecordingReader(bytes).firstTick);
  } catch {
    // The diagnosis gives that as its verdict.
    return files;
  }
  const tick = Math.max(...starts);
  return [await trimmed(game, files[0], tick), await trimmed(game, files[1], tick)];
}

/** What keeps `run` from its end becomes the verdict. */
export async function withTracer(
  tracer: Tracer,
  run: () => Promise<DiagnosisResult>,
): Promise<DiagnosisResult> {
  const { embeddedSource } = tracer;
  try {
    return { ...(await run()), embeddedSource };
  } catch (error) {
    const at = isRetickError(error) ? undefined : tracer.locate(error);
    return { diagnosis: failedVerdict(error, undefined, at), embeddedSource };
  } finally {
    await tracer.close();
  }
}
