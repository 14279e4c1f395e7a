import { DMO_TICKS_PER_SECOND } from '../../format/dmo/header.ts';
import { DmoReader } from '../../format/dmo/reader.ts';
import type { DmoCommand, DmoHeader } from '../../format/dmo/types.ts';
import { localStart, MAX_START_SECONDS } from '../scripts/start-time.ts';
import { type DataRate, dataRateOf } from './data-rate.ts';
import { MAX_LISTED } from './list-limit.ts';

/** The format stores no name for it. */
export type Embedded = { tick: number; op: DmoCommand['op']; bytes: number };

export type DmoSummary = DmoHeader &
  DataRate & {
    format: 'dmo';
    localStartTime: string | null;
    ticks: number;
    markerCount: number;
    /** Null if there is no `close`. */
    closeTick: number | null;
    commandCounts: Record<string, number>;
    /** What `fileRead` got. */
    files: Embedded[];
    fileCount: number;
    /** What `registryRead`, `sync` and `httpResult` got. */
    otherData: Embedded[];
    otherDataCount: number;
    warnings: string[];
  };

export function summariseDmo(bytes: Uint8Array): DmoSummary {
  const reader = new DmoReader(bytes);
  const { header } = reader;
  const counts = new Map<string, number>();
  const files = { listed: [] as Embedded[], count: 0 };
  const others = { listed: [] as Embedded[], count: 0 };
  let ticks = header.lengthTicks;
  let closeTick: number | null = null;
  for (const command of reader) {
    const { op, tick } = command;
    counts.set(op, (counts.get(op) ?? 0) + 1);
    ticks = Math.max(ticks, tick);
    if (op === 'close') closeTick ??= tick;
    const { data } = command as { data?: string };
    if (data === undefined) continue;
    const group = op === 'fileRead' ? files : others;
    if (group.count++ < MAX_LISTED) group.listed.push({ tick, op, bytes: data.length / 2 });
  }
  return {
    format: 'dmo',
    ...header,
    markers: header.markers.slice(0, MAX_LISTED),
    markerCount: header.markers.length,
    localStartTime: localStartOf(header),
    ticks,
    ...dataRateOf(bytes.length, (ticks * 1000) / DMO_TICKS_PER_SECOND),
    closeTick,
    commandCounts: Object.fromEntries(counts),
    files: files.listed,
    fileCount: files.count,
    otherData: others.listed,
    otherDataCount: others.count,
    warnings: reader.warnings,
  };
}

function localStartOf({ startTime, tzOffset }: DmoHeader): string | null {
  if (startTime === null || startTime > MAX_START_SECONDS) return null;
  // The games' calendar does not go back before 1970.
  return localStart(Math.max(0, Number(startTime) + (tzOffset ?? 0)) * 1000, tzOffset);
}
