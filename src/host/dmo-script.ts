import { DmoReader } from '../format/dmo/reader.ts';
import type { DmoHeader } from '../format/dmo/types.ts';
import type { InputEvent } from '../sources/input.ts';
import { DmoInput } from './dmo-input.ts';
import { MAX_OFFSET_SECONDS, MAX_START_SECONDS, offsetName } from './local-start.ts';
import type { Script } from './script.ts';

/** A demo's input, start and markers, for a module game. */
export function dmoScript(bytes: Uint8Array): Script {
  const reader = new DmoReader(bytes);
  const { header } = reader;
  const input = new DmoInput();
  const events: Script['events'] = [];
  const skipped = new Map<string, number>();
  let end = header.lengthTicks;
  let closed = false;
  for (const command of reader) {
    if (!closed) end = command.op === 'close' ? command.tick : Math.max(end, command.tick);
    if (command.op === 'idle') continue;
    const event = input.translate(command);
    if (typeof event === 'string' || closed) {
      const name = typeof event === 'string' ? event : `${command.op} after close`;
      skipped.set(name, (skipped.get(name) ?? 0) + 1);
    } else if (!completesCharacter(events.at(-1)?.event, event)) {
      // Input stamped T comes after T updates, so it belongs to the next.
      events.push({ tick: command.tick + 1, event });
    }
    closed ||= command.op === 'close';
  }

  const ticks = Math.max(end, events.at(-1)?.tick ?? 0);
  const notes = reader.warnings;
  const start = startOf(header, notes);
  const late = header.markers.filter(({ tick }) => tick > ticks).length;
  if (late > 0) notes.push(`Markers that lie after the demo's end at tick ${ticks}: ${late}.`);
  if (skipped.size > 0) {
    const counts = Array.from(skipped, ([name, count]) => `${count} ${name}`);
    notes.push(`Skipped these commands of the demo: ${counts.join(', ')}.`);
  }
  return { events, ticks, ...start, markers: header.markers, notes };
}

/** An emoji comes as two wide characters. The second is added to the event of the first. */
function completesCharacter(earlier: InputEvent | undefined, event: InputEvent): boolean {
  if (earlier?.type !== 'text' || event.type !== 'text') return false;
  const joined = earlier.text + event.text;
  if (!/^[\ud800-\udbff][\udc00-\udfff]$/.test(joined)) return false;
  earlier.text = joined;
  return true;
}

function startOf({ version, seed, startTime, tzOffset }: DmoHeader, notes: string[]) {
  const start: Pick<Script, 'seed' | 'startTime' | 'zone'> = { seed };
  const lacks = (what: string, value: unknown): string =>
    value === null
      ? `A version ${version} demo has no ${what}`
      : `The demo's ${what}, ${value}, is out of range`;
  if (startTime !== null && startTime <= MAX_START_SECONDS) {
    start.startTime = Number(startTime) * 1000;
  } else notes.push(`${lacks('start time', startTime)}, so it is --start-time, or else now.`);
  if (tzOffset !== null && Math.abs(tzOffset) <= MAX_OFFSET_SECONDS) {
    start.zone = { name: offsetName(tzOffset), offsetAt: () => tzOffset * 1000 };
  } else notes.push(`${lacks('time zone offset', tzOffset)}, so this machine's zone is used.`);
  return start;
}
