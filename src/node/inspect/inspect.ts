import { DmoReader } from '../../format/dmo/reader.ts';
import type { DmoCommand } from '../../format/dmo/types.ts';
import { RetickError } from '../../format/errors.ts';
import { RecordingReader } from '../../format/recording-reader.ts';
import { prefixFileName, readWithFormat } from '../files/formats.ts';
import { type DmoSummary, summariseDmo } from './dmo-summary.ts';
import { type TimelineEntry, timelineOf } from './recording-json.ts';
import { type RecordingSummary, summariseRecording } from './recording-summary.ts';

/** The timeline is decoded as it is iterated. The summary has shown that it can be. */
export type Inspection =
  | { format: 'dmo'; summary: DmoSummary; timeline: Iterable<DmoCommand> }
  | { format: 'retick'; summary: RecordingSummary; timeline: Iterable<TimelineEntry> };

export function inspectFile(path: string): Inspection {
  const { bytes, format } = readWithFormat(path);
  try {
    if (format === 'dmo') {
      return { format, summary: summariseDmo(bytes), timeline: new DmoReader(bytes) };
    }
    if (format === 'retick') {
      const timeline = timelineOf(new RecordingReader(bytes));
      return { format, summary: summariseRecording(bytes), timeline };
    }
    throw new RetickError('damaged', 'This is not a retick recording, nor a .dmo file.');
  } catch (error) {
    throw prefixFileName(path, error);
  }
}
