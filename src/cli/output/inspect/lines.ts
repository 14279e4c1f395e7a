import { exactJson } from '../../../format/dmo/json.ts';
import { toJson } from '../../../format/json.ts';
import { printable, show } from '../../../format/text.ts';
import type { Inspection } from '../../../node/inspect/inspect.ts';
import { withHex } from '../../../node/inspect/recording-json.ts';
import { escapeLines } from '../print.ts';
import { dmoCommandLine, dmoSummaryLines } from './dmo-text.ts';
import { entryLine, fixedRate, recordingSummaryLines } from './recording-text.ts';

const MAX_JSON_LINE = 64 * 1024;

export function* textLines(file: string, found: Inspection, timeline = false): Generator<string> {
  yield printable(file, 500);
  if (found.format === 'dmo') yield* dmoSummaryLines(found.summary);
  else yield* recordingSummaryLines(found.summary);
  if (!timeline) return;
  yield '\nTimeline';
  if (found.format === 'dmo') for (const command of found.timeline) yield dmoCommandLine(command);
  else for (const entry of found.timeline) yield entryLine(entry, fixedRate(found.summary));
}

export function* jsonLines(file: string, found: Inspection, timeline = false): Generator<string> {
  const stringify = found.format === 'dmo' ? exactJson : toJson;
  yield escapeLines(stringify({ file, ...found.summary }));
  if (!timeline) return;
  for (const item of found.timeline) {
    const whole = 'op' in item ? item : withHex(item);
    const line = stringify(whole);
    yield line.length <= MAX_JSON_LINE ? line : stringify(abridged(whole));
  }
}

/** `convert` gives a long value whole. */
function abridged(item: object): object {
  const { value, hex, data, text, keys, ...rest } = item as Record<string, unknown>;
  return { ...rest, abridged: show(value ?? hex ?? data ?? text ?? keys) };
}
