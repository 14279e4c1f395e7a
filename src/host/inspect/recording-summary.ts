import type { Entry } from '../../format/entries.ts';
import { FileReader } from '../../format/file-reader.ts';
import type { Header } from '../../format/header.ts';
import { printable } from '../../format/text.ts';
import { isPlainObject } from '../../format/values.ts';
import { CRASH, INPUT, isAnswer, isMarker } from '../../journal/journal.ts';
import { isTaskOutcome, type TaskOutcome } from '../../sources/input.ts';
import { localStart } from '../local-start.ts';
import { type Outside, OutsideData } from './outside-data.ts';
import { MAX_LISTED, type Pace, paceOf } from './pace.ts';

type Contents = {
  /** What the game threw, if it did. */
  crash?: string;
  markers: { tick: number; name: string }[];
  markerCount: number;
  /** By type. */
  inputs: Record<string, number>;
  asserts: number;
  draws: number;
  outside: Outside[];
  outsideUnlisted: number;
};

export type RecordingSummary = Header &
  Pace &
  Contents & {
    format: 'retick';
    localStartTime: string;
    ticks: number;
    status: 'complete' | 'incomplete' | 'crashed';
  };

const MAX_INPUT_TYPES = 200;

/** Reads every tick once and keeps none, so it also finds any damage. */
export function summariseRecording(bytes: Uint8Array): RecordingSummary {
  const reader = new FileReader(bytes);
  const { header } = reader;
  const contents = contentsOf(reader);
  const ticks = Math.max(0, reader.lastTick);
  const offsetSeconds = Math.round(header.zoneOffsetMinutes * 60);
  const ending = reader.complete ? 'complete' : 'incomplete';
  return {
    format: 'retick',
    ...header,
    localStartTime: localStart(header.startTime + offsetSeconds * 1000, offsetSeconds),
    ticks,
    status: contents.crash === undefined ? ending : 'crashed',
    ...paceOf(bytes.length, header.kind === 'page' ? null : (ticks * 1000) / header.ticksPerSecond),
    ...contents,
  };
}

function contentsOf(reader: FileReader): Contents {
  const markers: Contents['markers'] = [];
  const inputs = new Map<string, number>();
  const outside = new OutsideData();
  const totals = { markerCount: 0, asserts: 0, draws: 0 };
  let crash: string | undefined;
  for (const { tick, entries, draws } of reader.records()) {
    totals.draws += draws;
    for (const entry of entries) {
      const { kind, name, value } = entry;
      if (kind === INPUT) {
        let type = inputType(entry);
        if (!inputs.has(type) && inputs.size >= MAX_INPUT_TYPES) type = '(others)';
        inputs.set(type, (inputs.get(type) ?? 0) + 1);
        if (isTaskOutcome(value)) outside.add(asAnswer(value), tick);
      } else if (isAnswer(kind)) outside.add(entry, tick);
      else if (kind === CRASH) crash = typeof value === 'string' ? value.slice(0, 4096) : '';
      else if (!isMarker(kind)) totals.asserts++;
      else if (totals.markerCount++ < MAX_LISTED) markers.push({ tick, name });
    }
  }
  return {
    crash,
    markers,
    ...totals,
    inputs: Object.fromEntries(inputs),
    outside: outside.list(),
    outsideUnlisted: outside.unlisted,
  };
}

function inputType({ name, value }: Entry): string {
  return printable(isPlainObject(value) && typeof value.type === 'string' ? value.type : name, 60);
}

/** What a task fetched comes in as an input, but it is outside data like any other answer. */
function asAnswer({ label, value, error }: TaskOutcome): Entry {
  const kind = error === undefined ? 'task.outcome' : 'task.outcome!';
  return { kind, name: label.slice(0, 4096), value };
}
