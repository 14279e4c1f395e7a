import { messageOf, RetickError } from '../../format/errors.ts';
import { printable, show } from '../../format/text.ts';
import { isPlainObject } from '../../format/values.ts';
import { type InputEvent, inputProblem, inUsualOrder } from '../../sources/input.ts';
import { printablePath } from '../files/paths.ts';
import { readLines } from '../files/read.ts';
import type { Script, ScriptEvent } from './script.ts';

const KEY_CODE = /^(F\d+|[A-Z][a-z]+([A-Z\d][a-z]*)*)$/;

/** JSON Lines: an input event and its `tick` on each. Events of one tick keep their order. */
export function readLinesScript(path: string): Script {
  const notes: string[] = [];
  const events = [...eventsIn(path, notes)].sort((a, b) => a.tick - b.tick);
  if (events.length === 0) notes.push(`${printablePath(path)} holds no events.`);
  return { events, ticks: events.at(-1)?.tick ?? 0, notes };
}

/** For a script of hours: checks every line first and keeps none, unless they need sorting. */
export function streamLinesScript(path: string): Script {
  const notes: string[] = [];
  let ticks = 0;
  for (const { tick } of eventsIn(path, notes)) {
    if (tick < ticks) return readLinesScript(path);
    ticks = tick;
  }
  return { events: { [Symbol.iterator]: () => eventsIn(path, []) }, ticks, notes };
}

function* eventsIn(path: string, notes: string[]): Generator<ScriptEvent, void> {
  let number = 0;
  for (const line of readLines(path)) {
    number++;
    if (line.trim() === '') continue;
    const parsed = parseLine(line);
    if (typeof parsed === 'string') {
      throw new RetickError('syntax', `${path}, line ${number}: ${parsed}.`, {
        path,
        line: number,
      });
    }
    const { code } = parsed.event as { code?: unknown };
    if (typeof code === 'string' && !KEY_CODE.test(code) && notes.length === 0) {
      notes.push(
        `${printablePath(path)}, line ${number}: the game gets the code ${show(code, 40)} as it is, but ` +
          'browsers send codes such as KeyA, Digit1, Space and ArrowLeft.',
      );
    }
    yield parsed;
  }
}

/** The event, or what is wrong with the line. */
function parseLine(line: string): ScriptEvent | string {
  let parsed: unknown;
  try {
    parsed = JSON.parse(line.trim());
  } catch (error) {
    if (line.includes('\0')) return 'it is not UTF-8 text. Save the script as UTF-8';
    return `each line must be one JSON object (${printable(messageOf(error))})`;
  }
  if (!isPlainObject(parsed)) return `each line must be one JSON object, not ${show(parsed, 60)}`;
  const { tick, ...event } = parsed;
  if (!Number.isInteger(tick) || (tick as number) < 1) {
    const why = tick === 0 ? ' (tick 0 is setup, which takes no input)' : '';
    return `"tick" must be a whole number from 1 up, not ${show(tick, 60)}${why}`;
  }
  if (typeof event.type === 'string') event.type = event.type.toLowerCase();
  return inputProblem(event) ?? { tick: tick as number, event: inUsualOrder(event as InputEvent) };
}
