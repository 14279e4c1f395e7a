import { DMO_TICKS_PER_SECOND } from '../../../format/dmo/header.ts';
import type { DmoCommand } from '../../../format/dmo/types.ts';
import { show } from '../../../format/text.ts';
import type { DmoSummary, Embedded } from '../../../node/inspect/dmo-summary.ts';
import { namedKey } from '../../../node/scripts/virtual-keys.ts';
import { count } from '../print.ts';
import {
  countLines,
  field,
  markerField,
  moment,
  playTime,
  rows,
  sizeLine,
  wallTime,
} from './layout.ts';

const MAX_HEX_DIGITS = 48;

export function dmoSummaryLines(summary: DmoSummary): string[] {
  const { version, productVersion, ticks, durationMs, closeTick } = summary;
  const embedded = ({ tick, op, bytes }: Embedded): string =>
    `${op} at tick ${tick}: ${count(bytes, 'byte')}`;
  return [
    ...field('Format', `.dmo demo, version ${version}`),
    ...(productVersion ? field('Product', show(productVersion, 80)) : []),
    ...field('Seed', String(summary.seed)),
    ...field('Started', started(summary)),
    ...field('Length', `${count(ticks, 'tick')}, ${playTime(durationMs)}`),
    ...field('Ending', closeTick === null ? 'no close command' : `close at tick ${closeTick}`),
    ...field('Size', sizeLine(summary)),
    ...markerField(summary, DMO_TICKS_PER_SECOND),
    ...field('Commands', ...countLines(summary.commandCounts)),
    ...field('Files', ...rows(summary.files, summary.fileCount, embedded)),
    ...field('Other data', ...rows(summary.otherData, summary.otherDataCount, embedded)),
  ];
}

function started({ version, startTime, tzOffset, localStartTime }: DmoSummary): string {
  if (startTime === null) return `not stored in version ${version}`;
  if (localStartTime === null) return `${startTime} seconds after 1970, which is no date`;
  const remark = tzOffset === null ? `version ${version} stores no zone` : "the recorder's time";
  return `${wallTime(localStartTime)} (${remark})`;
}

export function dmoCommandLine({ bit: _, tick, op, ...payload }: DmoCommand): string {
  const fields = Object.entries(payload).map(([name, value]) => describeField(name, value));
  return [`${moment(tick, DMO_TICKS_PER_SECOND)}  ${op}`, ...fields].join(' ');
}

function describeField(name: string, value: unknown): string {
  if (name === 'data' && typeof value === 'string') {
    const hex = value.length > MAX_HEX_DIGITS ? `${value.slice(0, MAX_HEX_DIGITS)}…` : value;
    return `data=${hex} (${count(value.length / 2, 'byte')})`;
  }
  const key = name === 'key' ? namedKey(value as number) : undefined;
  return `${name}=${show(value)}${key ? ` (${key.code})` : ''}`;
}
