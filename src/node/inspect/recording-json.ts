import { ChunkKind } from '../../format/container.ts';
import { hexOf } from '../../format/dmo/strings.ts';
import { toJson } from '../../format/json.ts';
import { jsonListLines } from '../../format/json-list.ts';
import type { RecordingReader } from '../../format/recording-reader.ts';
import { digestToHex } from '../../state/digest.ts';

/** Bytes, such as a file's, are given as `hex` in place of `value`. */
export type TimelineEntry = {
  tick: number;
  kind: string;
  name: string;
  value?: unknown;
  hex?: string;
};

export function* timelineOf(reader: RecordingReader): Generator<TimelineEntry, void> {
  for (const { tick, entries } of reader.records()) {
    for (const entry of entries) yield { tick, ...entry };
  }
}

export function withHex(entry: TimelineEntry): TimelineEntry {
  const { value, ...rest } = entry;
  return value instanceof Uint8Array ? { ...rest, hex: hexOf(value) } : entry;
}

/** The lines of all that a recording holds, as one JSON object. */
export function* recordingJsonLines(reader: RecordingReader): Generator<string, void> {
  yield '{';
  yield `  "header": ${toJson(reader.header)},`;
  yield `  "ticks": ${Math.max(0, reader.lastTick)},`;
  yield `  "complete": ${reader.complete},`;
  const { start } = reader;
  if (start) {
    const { tick, running, snapshot } = start;
    yield `  "start": ${toJson({ tick, running: digestToHex(running), hex: hexOf(snapshot) })},`;
  }
  const { changes } = reader.schedule;
  if (changes.length > 0) yield* jsonListLines('intervalChanges', changes, JSON.stringify);
  yield* jsonListLines('entries', timelineOf(reader), (entry) => toJson(withHex(entry)));
  yield* jsonListLines('checks', checksOf(reader), JSON.stringify);
  yield* jsonListLines('attachments', attachmentsOf(reader), JSON.stringify);
  yield `  "endState": ${toJson(reader.endState ? digestToHex(reader.endState) : null)}`;
  yield '}';
}

function* checksOf(reader: RecordingReader): Generator<object, void> {
  for (const { tick, check, running, draws } of reader.records()) {
    if (check === undefined && !running && draws === 0) continue;
    yield { tick, check, running: running && digestToHex(running), draws: draws || undefined };
  }
}

function* attachmentsOf(reader: RecordingReader): Generator<object, void> {
  for (let kind: number = ChunkKind.firstOptional; kind <= 255; kind++) {
    for (const bytes of reader.attachments(kind)) yield { kind, hex: hexOf(bytes) };
  }
}
