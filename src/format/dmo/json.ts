import { RetickError } from '../errors.ts';
import { jsonListLines } from '../json-list.ts';
import { escapeCharacter, UNPRINTABLE } from '../text.ts';
import { misfit, objectAt } from './fields.ts';
import { JsonSplitter } from './json-splitter.ts';
import type { DmoReader } from './reader.ts';
import type { DmoCommand, DmoHeader } from './types.ts';
import { DmoWriter } from './writer.ts';

/** In seconds this is past the year 5000, and in milliseconds 1973. */
const FAR_START = 1e11;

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

/** The file for a JSON text in pieces, and a warning for each kind of edit that looks like a slip. */
export async function dmoFromJson(
  pieces: AsyncIterable<string> | Iterable<string>,
): Promise<{ bytes: Uint8Array; warnings: string[] }> {
  const writer = new DmoWriter();
  const mouse = new Mouse();
  const splitter = new JsonSplitter((command) => {
    const index = writer.count;
    mouse.follow(writer.add(command), command as Move, index);
  });
  for await (const piece of pieces) splitter.push(piece);
  const header = headerOf(splitter.finish(), splitter.rest);
  const bytes = writer.finish(header);
  const warnings = [mouse.stalePosition, shortLength(header, writer.tick), farStart(header)];
  return { bytes, warnings: warnings.filter((each) => each !== undefined) };
}

function headerOf(json: unknown, text: string): DmoHeader {
  const demo = objectAt('The JSON', json);
  const header = objectAt('header', demo.header);
  if (Object.hasOwn(header, 'formatVersion')) {
    throw new RetickError('syntax', "This is a .retick recording's JSON, which goes one way only.");
  }
  if (!Array.isArray(demo.commands)) throw misfit('commands', 'a list', demo.commands);
  if (typeof header.startTime === 'number' && header.startTime > Number.MAX_SAFE_INTEGER) {
    // JSON.parse has rounded it.
    const digits = /"startTime"\s*:\s*(\d{1,20})\s*[,}]/.exec(text)?.[1];
    if (digits && Number(digits) === header.startTime) header.startTime = BigInt(digits);
  }
  return header as DmoHeader;
}

type Move = Record<'x' | 'y' | 'dx' | 'dy', number>;

/** Finds the first `mouseDelta` whose `x` or `y` is not where it leads. */
class Mouse {
  stalePosition: string | undefined;
  private x = 0;
  private y = 0;

  follow(op: DmoCommand['op'], move: Move, index: number): void {
    if (op === 'mousePosition') [this.x, this.y] = [move.x, move.y];
    if (op !== 'mouseDelta') return;
    this.x += move.dx;
    this.y += move.dy;
    if ((move.x ?? this.x) === this.x && (move.y ?? this.y) === this.y) return;
    this.stalePosition ??=
      `commands[${index}] moves the mouse to ${this.x}, ${this.y}, not to its "x" and "y". ` +
      'Of a mouseDelta, only "dx" and "dy" are stored.';
  }
}

function shortLength({ lengthTicks }: DmoHeader, lastTick: number): string | undefined {
  if (lengthTicks >= lastTick) return undefined;
  return `header.lengthTicks is ${lengthTicks}, but the last command is at tick ${lastTick}.`;
}

function farStart({ startTime }: DmoHeader): string | undefined {
  if ((startTime ?? 0) < FAR_START) return undefined;
  return (
    `header.startTime is ${startTime}, thousands of years ahead. ` +
    'It counts seconds, not milliseconds.'
  );
}
