import { messageOf, RetickError } from '../format/errors.ts';
import { printable, show } from '../format/text.ts';
import { isPlainObject } from '../format/values.ts';
import { type InputEvent, inputProblem, inUsualOrder } from '../sources/input.ts';
import type { TimeZone } from '../sources/zone.ts';
import { readText } from './file-errors.ts';

/** Input to play without a person. A script may also fix how the run starts. */
export type Script = {
  /** In order of their ticks, from 1 up. */
  events: { tick: number; event: InputEvent }[];
  /** How long it runs unless the command says. */
  ticks: number;
  seed?: number;
  startTime?: number;
  zone?: TimeZone;
  markers?: { tick: number; name: string }[];
  /** What the user should be told, such as what was skipped. */
  notes?: string[];
};

const KEY_CODE = /^(F\d+|[A-Z][a-z]+([A-Z\d][a-z]*)*)$/;

/** JSON Lines: an input event and its `tick` on each. Events of one tick keep their order. */
export function readLinesScript(path: string): Script {
  const events: Script['events'] = [];
  const notes: string[] = [];
  readText(path)
    .split(/\r\n|\r|\n/)
    .forEach((line, index) => {
      if (line.trim() === '') return;
      const parsed = parseLine(line);
      const place = `${path}, line ${index + 1}`;
      if (typeof parsed === 'string') throw new RetickError('usage', `${place}: ${parsed}.`);
      events.push(parsed);
      const { code } = parsed.event as { code?: string };
      if (code === undefined || KEY_CODE.test(code) || notes.length > 0) return;
      const usual = 'browsers send codes such as KeyA, Digit1, Space and ArrowLeft';
      notes.push(`${place}: the game gets the code ${show(code, 40)} as it is, but ${usual}.`);
    });
  events.sort((a, b) => a.tick - b.tick);
  if (events.length === 0) notes.push(`${path} holds no events.`);
  return { events, ticks: events.at(-1)?.tick ?? 0, notes };
}

/** The event, or what is wrong with the line. */
function parseLine(line: string): Script['events'][number] | string {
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
