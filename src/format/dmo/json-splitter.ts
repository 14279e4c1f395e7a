import { messageOf, RetickError } from '../errors.ts';
import { printable } from '../text.ts';

/** Node's longest string is a little over this. */
const MAX_PART_LENGTH = 500 * 1024 * 1024;
const LIST_KEY = /[{,]\s*"commands"\s*:\s*$/;
const LIST_DEPTH = 2;

/**
 * Reads a demo's JSON, which may be several times as long as a string can be. It only finds where
 * each item of `commands` ends, and leaves the parsing of the items and of the rest to JSON.parse.
 */
export class JsonSplitter {
  /** The text so far, without the items. */
  rest = '';
  private readonly onItem: (item: unknown) => void;
  /** The text since the last cut, and the line on which it began. */
  private part = '';
  private partLine = 1;
  private line = 1;
  private depth = 0;
  private place: 'outside' | 'string' | 'escape' = 'outside';
  private list: 'closed' | 'opened' | 'continued' = 'closed';
  /** Where in `rest` the items were, and how many lines went with them. */
  private readonly gap = { at: 0, lines: 0 };

  constructor(onItem: (item: unknown) => void) {
    this.onItem = onItem;
  }

  push(text: string): void {
    let from = 0;
    for (let i = 0; i < text.length; i++) {
      if (!this.cutsAt(text[i])) continue;
      this.cut(this.part + text.slice(from, i), text[i]);
      from = i + 1;
    }
    this.part += text.slice(from);
    if (this.rest.length + this.part.length > MAX_PART_LENGTH) {
      const limit = 'One command, and all that is not a command, may each take 500 MiB of JSON.';
      throw new RetickError('limit', limit, { limit: 'dmoJsonBytes' });
    }
  }

  /** The whole value, with `commands` empty. */
  finish(): unknown {
    // In a list that never closes, an unclosed string or brace is the likelier fault.
    if (this.list === 'closed') this.rest += this.part;
    else if (this.part.trim() !== '') this.parseItem(this.part);
    const { rest, gap } = this;
    return parse(rest, (position) =>
      position === undefined
        ? ''
        : ` on line ${1 + linesIn(rest.slice(0, position)) + (position >= gap.at ? gap.lines : 0)}`,
    );
  }

  /** Follows strings and nesting. True where a top-level list opens, and where an item ends. */
  private cutsAt(character: string): boolean {
    if (character === '\n') this.line++;
    if (this.place === 'escape') this.place = 'string';
    else if (this.place === 'string') {
      if (character === '"') this.place = 'outside';
      else if (character === '\\') this.place = 'escape';
    } else if (character === '"') this.place = 'string';
    else if (character === '{') this.depth++;
    else if (character === '}') this.depth--;
    else if (character === '[') return ++this.depth === LIST_DEPTH;
    else if (character === ']') return this.depth-- === LIST_DEPTH && this.list !== 'closed';
    else if (character === ',') return this.depth === LIST_DEPTH && this.list !== 'closed';
    return false;
  }

  private cut(part: string, character: string): void {
    if (this.list === 'closed') {
      this.rest += part + character;
      if (LIST_KEY.test(part)) {
        if (this.gap.at > 0) throw badJson(` on line ${this.line}`, '"commands" is there twice');
        this.list = 'opened';
        this.gap.at = this.rest.length;
      }
    } else {
      const isEmptyList = this.list === 'opened' && character === ']' && part.trim() === '';
      if (!isEmptyList) this.onItem(this.parseItem(part));
      this.gap.lines += this.line - this.partLine;
      this.list = character === ']' ? 'closed' : 'continued';
      if (character === ']') this.rest += character;
    }
    this.part = '';
    this.partLine = this.line;
  }

  private parseItem(text: string): unknown {
    const start = text.search(/\S/);
    if (start < 0) throw badJson(` on line ${this.partLine}`, 'no command follows the comma');
    const lineAt = (position: number): number => this.partLine + linesIn(text.slice(0, position));
    return parse(text, (position) =>
      position === undefined
        ? ` in the command on line ${lineAt(start)}`
        : ` on line ${lineAt(position)}`,
    );
  }
}

/** The engine gives a position for most faults, but it counts from the start of this part. */
function parse(text: string, where: (position?: number) => string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const [problem, position] = messageOf(error).split(/(?: in JSON)? at position (\d+)/);
    throw badJson(where(position === undefined ? undefined : Number(position)), problem);
  }
}

function badJson(where: string, problem: string): RetickError {
  return new RetickError('syntax', `Bad JSON${where}: ${printable(problem)}.`);
}

function linesIn(text: string): number {
  return text.split('\n').length - 1;
}
