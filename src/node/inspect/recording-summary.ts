import type { IntervalChange } from '../../format/check-schedule.ts';
import { ChunkKind, chunkSize, readChunks } from '../../format/container.ts';
import type { Header } from '../../format/header.ts';
import { RecordingReader } from '../../format/recording-reader.ts';
import { printable } from '../../format/text.ts';
import { MAX_WARNINGS } from '../../page/runtime/schema.ts';
import { localStart } from '../scripts/start-time.ts';
import { type DataRate, dataRateOf } from './data-rate.ts';
import { type EntryMeaning, moduleMeaning, pageMeaning } from './entry-meaning.ts';
import { MAX_LISTED } from './list-limit.ts';
import { type Outside, OutsideData } from './outside-data.ts';

type Listed = {
  /** The error that the game ended with, if it did. */
  crash?: { tick: number; message: string };
  /** A page may live on after one. */
  errors: number;
  markers: { tick: number; name: string }[];
  markerCount: number;
  asserts: number;
  draws: number;
  /** What a page's recorder could not make exact. */
  warnings: string[];
};

export type RecordingSummary = Header &
  DataRate &
  Listed & {
    format: 'retick';
    localStartTime: string;
    ticks: number;
    /** For a file that starts from a snapshot. */
    startTick?: number;
    /** What a time budget picked, if it picked another interval than `checkEvery`. */
    intervalChanges?: IntervalChange[];
    status: 'complete' | 'incomplete' | 'crashed';
    /** By type. */
    inputs: Record<string, number>;
    outside: Outside[];
    outsideUnlisted: number;
    /** Of optional chunks, such as evidence. */
    attachedBytes: number;
  };

const MAX_INPUT_TYPES = 200;

/** Reads every tick once and keeps none, so it also finds any damage. */
export function summariseRecording(bytes: Uint8Array): RecordingSummary {
  const reader = new RecordingReader(bytes);
  const { header } = reader;
  const { changes } = reader.schedule;
  const isPage = header.kind === 'page';
  const meaningOf = isPage ? pageMeaning : moduleMeaning;
  const contents = new Contents();
  for (const { tick, entries, draws } of reader.records()) {
    contents.listed.draws += draws;
    for (const entry of entries) contents.add(meaningOf(entry), tick);
  }
  const ticks = Math.max(0, reader.lastTick);
  const durationMs = isPage
    ? contents.latestMs
    : (Math.max(0, ticks - reader.firstTick) * 1000) / header.ticksPerSecond;
  const offsetSeconds = Math.round(header.zoneOffsetMinutes * 60);
  const ending = reader.complete ? 'complete' : 'incomplete';
  return {
    format: 'retick',
    ...header,
    localStartTime: localStart(header.startTime + offsetSeconds * 1000, offsetSeconds),
    ticks,
    startTick: reader.start?.tick,
    intervalChanges: changes.length > 0 ? changes : undefined,
    status: contents.listed.crash ? 'crashed' : ending,
    ...dataRateOf(bytes.length, durationMs),
    ...contents.listed,
    inputs: Object.fromEntries(contents.inputs),
    outside: contents.outside.list(),
    outsideUnlisted: contents.outside.unlisted,
    attachedBytes: attachedBytes(bytes),
  };
}

class Contents {
  latestMs = 0;
  readonly inputs = new Map<string, number>();
  readonly outside = new OutsideData();
  readonly listed: Listed = {
    errors: 0,
    markers: [],
    markerCount: 0,
    asserts: 0,
    draws: 0,
    warnings: [],
  };

  add(meaning: EntryMeaning, tick: number): void {
    const { input, atMs = 0, playsOn, answer, marker, warning, error, assert } = meaning;
    const { listed } = this;
    this.latestMs = Math.max(this.latestMs, atMs);
    if (input !== undefined) this.countInput(printable(input, 60));
    if (answer) this.outside.add(answer, tick);
    if (assert) listed.asserts++;
    if (marker !== undefined && listed.markerCount++ < MAX_LISTED) {
      listed.markers.push({ tick, name: marker });
    }
    if (warning && listed.warnings.length < MAX_WARNINGS) listed.warnings.push(warning);
    if (playsOn) listed.crash = undefined;
    if (error !== undefined) {
      listed.errors++;
      listed.crash = { tick, message: error.slice(0, 4096) };
    }
  }

  private countInput(type: string): void {
    const { inputs } = this;
    const key = inputs.has(type) || inputs.size < MAX_INPUT_TYPES ? type : '(others)';
    inputs.set(key, (inputs.get(key) ?? 0) + 1);
  }
}

function attachedBytes(file: Uint8Array): number {
  let sum = 0;
  for (const chunk of readChunks(file)) {
    if (chunk.kind >= ChunkKind.firstOptional) sum += chunkSize(chunk);
  }
  return sum;
}
