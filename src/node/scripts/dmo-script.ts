import { DmoReader } from '../../format/dmo/reader.ts';
import type { DmoCommand, DmoHeader } from '../../format/dmo/types.ts';
import type { InputEvent } from '../../sources/input.ts';
import { DmoInput } from './dmo-input.ts';
import type { Script, ScriptEvent } from './script.ts';
import { MAX_OFFSET_SECONDS, MAX_START_SECONDS, offsetName } from './start-time.ts';

type Start = Pick<Script, 'seed' | 'startTime' | 'zone'>;

/** A demo's input, start and markers, for a module game. It checks every command and keeps none. */
export function dmoScript(bytes: Uint8Array): Script {
  const reader = new DmoReader(bytes);
  const { header } = reader;
  const skipped = new Map<string, number>();
  let lastTick = header.lengthTicks;
  let closeTick: number | undefined;
  const skip = (name: string, { op, tick }: DmoCommand): void => {
    if (op !== 'idle') skipped.set(name, (skipped.get(name) ?? 0) + 1);
    if (op === 'close') closeTick ??= tick;
    lastTick = Math.max(lastTick, tick);
  };
  let lastInput = 0;
  for (const { tick } of eventsOf(reader, skip)) lastInput = tick;

  const ticks = Math.max(closeTick ?? lastTick, lastInput);
  const notes = reader.warnings;
  if (lastInput === 0) notes.push('The demo holds no input.');
  const start = startOf(header, notes);
  const late = header.markers.filter(({ tick }) => tick > ticks).length;
  if (late > 0) notes.push(`Markers that lie after the demo's end at tick ${ticks}: ${late}.`);
  if (skipped.size > 0) {
    const counts = Array.from(skipped, ([name, count]) => `${count} ${name}`);
    notes.push(`Skipped these commands of the demo: ${counts.join(', ')}.`);
  }
  const events = { [Symbol.iterator]: () => eventsOf(new DmoReader(bytes)) };
  return { events, ticks, ...start, markers: header.markers, notes };
}

function* eventsOf(
  commands: Iterable<DmoCommand>,
  skip?: (name: string, command: DmoCommand) => void,
): Generator<ScriptEvent, void> {
  const input = new DmoInput();
  let closed = false;
  // Each event waits for the next, which may complete it.
  let held: ScriptEvent | undefined;
  for (const command of commands) {
    const event = input.translate(command);
    if (typeof event === 'string') skip?.(event, command);
    else if (closed) skip?.(`${command.op} after close`, command);
    else if (!completesCharacter(held?.event, event)) {
      if (held) yield held;
      // Input stamped T comes after T updates, so it belongs to the next.
      held = { tick: command.tick + 1, event };
    }
    closed ||= command.op === 'close';
  }
  if (held) yield held;
}

/** An emoji comes as two wide characters. The second is added to the event of the first. */
function completesCharacter(earlier: InputEvent | undefined, event: InputEvent): boolean {
  if (earlier?.type !== 'text' || event.type !== 'text') return false;
  const joined = earlier.text + event.text;
  if (!/^[\ud800-\udbff][\udc00-\udfff]$/.test(joined)) return false;
  earlier.text = joined;
  return true;
}

function startOf({ version, seed, startTime, tzOffset }: DmoHeader, notes: string[]): Start {
  const start: Start = { seed };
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
