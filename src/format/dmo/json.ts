import { messageOf, RetickError } from '../errors.ts';
import { jsonListLines } from '../json-list.ts';
import { escapeCharacter, printable, UNPRINTABLE } from '../text.ts';
import { DmoReader } from './reader.ts';
import type { DmoCommand, DmoHeader } from './types.ts';
import { writeDmo } from './writer.ts';

/** In seconds this is past the year 5000, and in milliseconds 1973. */
const FAR_START = 1e11;

type Edited = { header: DmoHeader; commands: DmoCommand[] };

/** Like JSON.stringify on one line, but safe to print, and with a BigInt field as its digits. */
export function exactJson(fields: object): string {
  let members = '';
  for (const key in fields) {
    const value: unknown = fields[key as keyof typeof fields];
    const text =
      typeof value === 'number' || typeof value === 'bigint'
        ? value
        : JSON.stringify(value).replace(UNPRINTABLE, escapeCharacter);
    members += `${members && ', '}"${key}": ${text}`;
  }
  return `{${members}}`;
}

/** The lines of the JSON form, a command on each. */
export function* dmoJsonLines(reader: DmoReader): Generator<string, void> {
  yield '{';
  yield `  "header": ${exactJson(reader.header)},`;
  yield `  "streamOffset": ${reader.streamOffset},`;
  yield* jsonListLines('commands', reader, exactJson);
  yield `  "streamBits": ${reader.streamBits}`;
  yield '}';
}

/** The file for a JSON text, and a warning for each kind of edit that looks like a slip. */
export function dmoFromJson(text: string): { bytes: Uint8Array; warnings: string[] } {
  const edited = parse(text);
  const bytes = writeDmo(edited);
  const warnings = [stalePosition(edited, bytes), shortLength(edited), farStart(edited)];
  return { bytes, warnings: warnings.filter((each) => each !== undefined) };
}

function parse(text: string): Edited {
  let edited: Edited;
  try {
    edited = JSON.parse(text);
  } catch (error) {
    throw new RetickError('usage', syntaxProblem(text, messageOf(error)));
  }
  const header: Partial<DmoHeader> = edited?.header ?? {};
  if (Object.hasOwn(header, 'formatVersion')) {
    throw new RetickError('usage', "This is a .retick recording's JSON, which goes one way only.");
  }
  if (typeof header.startTime === 'number' && header.startTime > Number.MAX_SAFE_INTEGER) {
    // JSON.parse has rounded it.
    const digits = /"startTime"\s*:\s*(\d{1,20})\s*[,}]/.exec(text)?.[1];
    if (digits && Number(digits) === header.startTime) header.startTime = BigInt(digits);
  }
  return edited;
}

function syntaxProblem(text: string, message: string): string {
  const position = /position (\d+)/.exec(message)?.[1];
  const line = position && ` on line ${text.slice(0, Number(position)).split('\n').length}`;
  return `Bad JSON${line ?? ''}: ${printable(message)}.`;
}

function stalePosition({ commands }: Edited, bytes: Uint8Array): string | undefined {
  const isIdle = ({ op }: DmoCommand): boolean => op.toLowerCase() === 'idle';
  let index = -1;
  for (const written of new DmoReader(bytes)) {
    if (isIdle(written)) continue;
    do index++;
    while (isIdle(commands[index]));
    if (written.op !== 'mouseDelta') continue;
    const { x = written.x, y = written.y } = commands[index] as typeof written;
    if (x === written.x && y === written.y) continue;
    const lands = `commands[${index}] moves the mouse to ${written.x}, ${written.y}`;
    return `${lands}, not to its "x" and "y". Of a mouseDelta, only "dx" and "dy" are stored.`;
  }
  return undefined;
}

function shortLength({ header, commands }: Edited): string | undefined {
  const { tick } = commands[commands.length - 1];
  if (header.lengthTicks >= tick) return undefined;
  return `header.lengthTicks is ${header.lengthTicks}, but the last command is at tick ${tick}.`;
}

function farStart({ header: { startTime } }: Edited): string | undefined {
  if ((startTime ?? 0) < FAR_START) return undefined;
  return `header.startTime is ${startTime}, thousands of years ahead. It counts seconds, not milliseconds.`;
}
