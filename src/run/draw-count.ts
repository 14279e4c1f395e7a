import type { RecordingReader } from '../format/recording-reader.ts';
import type { Attachment } from '../format/recording-writer.ts';
import { decodeValue, encodeValue } from '../format/values.ts';

// How many random numbers a module game drew in all, by which a rerun tells that new code draws.

const DRAWS_CHUNK = 129;

export function drawsAttachment(draws: number): Attachment[] {
  return draws > 0 ? [{ kind: DRAWS_CHUNK, bytes: encodeValue(draws) }] : [];
}

/** Undefined for a file that does not say. */
export function drawsIn(recording: RecordingReader): number | undefined {
  const [stored] = recording.attachments(DRAWS_CHUNK);
  if (stored) return Number(decodeValue(stored));
  // The chunk goes with a stored result, and is left out for a count of 0.
  return recording.endResult ? 0 : undefined;
}
