import { printable, show } from '../../../format/text.ts';
import { baseKind } from '../../../journal/outcome.ts';
import type { Outside } from '../../../node/inspect/outside-data.ts';
import type { TimelineEntry } from '../../../node/inspect/recording-json.ts';
import type { RecordingSummary } from '../../../node/inspect/recording-summary.ts';
import { DAY_MS } from '../../../portable/calendar.ts';
import { count } from '../print.ts';
import {
  countLines,
  field,
  markerField,
  moment,
  number,
  playTime,
  rows,
  sizeLine,
  wallTime,
} from './layout.ts';

export function recordingSummaryLines(summary: RecordingSummary): string[] {
  const { kind, name, version, zone, params, local, warnings, attachedBytes } = summary;
  const game = `${printable(name, 80)} ${printable(version, 40)}`.trim();
  const sources = Object.keys(summary.files).length;
  const built = sources > 0 ? `, built from ${count(sources, 'file')}` : '';
  const attached =
    attachedBytes > 0 ? `; ${number(attachedBytes)} bytes are evidence or other attachments` : '';
  const warned = rows(warnings, warnings.length, (warning) => printable(warning, 300));
  const optional = (label: string, shown: string): string[] =>
    shown === '{}' || shown === 'undefined' ? [] : field(label, shown);
  return [
    ...field('Format', `.retick recording, version ${summary.formatVersion}`),
    ...field('Game', `${game} (${kind} game${built})`),
    ...field('Seed', String(summary.seed)),
    ...optional('Params', show(params)),
    ...optional(kind === 'page' ? 'Window' : 'Local', show(local)),
    ...field('Started', `${wallTime(summary.localStartTime)} (${zoneRemark(zone)})`),
    ...field('Length', length(summary)),
    ...(summary.startTick === undefined
      ? []
      : field('Start', `a snapshot at tick ${summary.startTick}`)),
    ...field('Ending', ending(summary)),
    ...field('Size', sizeLine(summary) + attached),
    ...field('Checks', checks(summary)),
    ...markerField(summary, fixedRate(summary)),
    ...field('Inputs', ...countLines(summary.inputs)),
    ...field('Outside', ...outsideLines(summary)),
    ...(warned.length > 0 ? field('Warnings', ...warned) : []),
  ];
}

function zoneRemark(zone: string): string {
  return `the recorder's time${/^(UTC.*)?$/.test(zone) ? '' : `, ${printable(zone, 60)}`}`;
}

/** A page's ticks have no fixed length. */
export function fixedRate({ kind, ticksPerSecond }: RecordingSummary): number | undefined {
  return kind === 'page' ? undefined : ticksPerSecond;
}

function length(summary: RecordingSummary): string {
  const rate = fixedRate(summary);
  const ticks = count(summary.ticks, 'tick') + (rate ? ` at ${rate} a second` : '');
  return `${ticks}, ${playTime(summary.durationMs)}`;
}

function ending({ status, ticks, crash, errors }: RecordingSummary): string {
  if (crash) return `crashed at tick ${crash.tick}: ${printable(crash.message)}`;
  const cut = status === 'incomplete' ? `: the file was cut short after tick ${ticks}` : '';
  return status + cut + (errors > 0 ? `; play went on after ${count(errors, 'error')}` : '');
}

function checks({ checkEvery, intervalChanges = [], asserts }: RecordingSummary): string {
  const longest = intervalChanges.reduce((most, change) => Math.max(most, change.checkEvery), 0);
  const when = longest
    ? `every ${checkEvery} to ${longest} ticks, by a time budget`
    : (['on the last tick only', 'on every tick'][checkEvery] ?? `every ${checkEvery} ticks`);
  return when + (asserts > 0 ? `, and ${count(asserts, 'assert')}` : '');
}

/** Each kind gets its share of the lines, so that one with many names hides no other. */
function outsideLines({ outside, outsideUnlisted }: RecordingSummary): string[] {
  const byKind = new Map<string, Outside[]>();
  for (const row of outside) {
    if (!byKind.get(row.kind)?.push(row)) byKind.set(row.kind, [row]);
  }
  const groups = rows([...byKind.values()], byKind.size, (group) =>
    rows(group, group.length, describeOutside).join('\n'),
  );
  if (outsideUnlisted > 0) groups.push(`and ${count(outsideUnlisted, 'answer')} of other names`);
  return groups.flatMap((group) => group.split('\n'));
}

function describeOutside({ kind, name, count: times, failed, bytes, sample }: Outside): string {
  const details = [
    times > 1 && `${number(times)} times`,
    failed > 0 && (times > 1 ? `${number(failed)} failed` : 'failed'),
    bytes !== undefined && (times > 1 ? 'up to ' : '') + count(bytes, 'byte'),
    sample && !sample.endsWith(' bytes)') && (times > 1 ? 'first ' : '') + sample,
  ].filter(Boolean);
  return heading(kind, name) + (details.length > 0 ? `: ${details.join(', ')}` : '');
}

function heading(kind: string, name: string): string {
  // A zone answer's name counts days from 1970.
  const day = kind === 'zone' && new Date(Number(name) * DAY_MS).toJSON();
  if (day) return `zone on ${day.split('T')[0]}`;
  return printable(kind, 40) + (name === '' ? '' : ` "${printable(name, 80)}"`);
}

export function entryLine({ tick, kind, name, value }: TimelineEntry, rate?: number): string {
  const failed = kind === baseKind(kind) ? '' : ' failed:';
  const shown = value === undefined ? '' : ` ${show(value)}`;
  return `${moment(tick, rate)}  ${heading(baseKind(kind), name)}${failed}${shown}`;
}
