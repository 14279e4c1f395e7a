import { isByteArray } from '../bytes.ts';
import { RetickError } from '../errors.ts';
import { BitReader } from './bits.ts';
import { COMMAND_KINDS, type CommandKind, DELTA_BITS, numberBits } from './commands.ts';
import { readFields } from './fields.ts';
import { readDmoHeader } from './header.ts';
import type { Dmo, DmoCommand, DmoHeader } from './types.ts';

// Padding is at most 7 bits and the shortest command is 10, so the two cannot be confused.
const MAX_PADDING_BITS = 7;

/** Reads the header at once, and the commands one by one as it is iterated, holding on to none. */
export class DmoReader implements IterableIterator<DmoCommand> {
  /** All that comes before the commands. */
  readonly header: DmoHeader;
  /** The byte at which the commands begin. */
  readonly streamOffset: number;
  private readonly input: BitReader;
  private readonly shortKinds: CommandKind[] = [];
  private readonly longKinds: CommandKind[] = [];
  private bitsRead = 0;
  private tick = 0;
  private x = 0;
  private y = 0;

  /** Throws if the header is bad. */
  constructor(bytes: Uint8Array) {
    if (!isByteArray(bytes)) {
      throw new RetickError('usage', 'A .dmo file must be given as a Uint8Array.', {
        argument: 'bytes',
      });
    }
    const input = new BitReader(bytes);
    this.input = input;
    this.header = readDmoHeader(input);
    this.streamOffset = input.position / 8;
    if (input.remaining === 0) {
      throw input.begin('').fail('it is cut short after its header, and has no commands');
    }
    input.streamAt = input.position;
    for (const kind of COMMAND_KINDS) {
      if (this.header.version < (kind.since ?? 0)) continue;
      (kind.short ? this.shortKinds : this.longKinds)[kind.number] = kind;
    }
  }

  /** Of the commands read so far. */
  get streamBits(): number {
    return this.bitsRead;
  }

  /** The oddities in what has been read so far. */
  get warnings(): string[] {
    return [...this.input.warnings.values()];
  }

  /** It can be iterated once. */
  [Symbol.iterator](): this {
    return this;
  }

  /** Reads one command. Throws if that is bad. */
  next(): IteratorResult<DmoCommand, undefined> {
    const input = this.input.begin('a command');
    if (input.remaining > MAX_PADDING_BITS) return { done: false, value: this.readCommand() };
    if (input.remaining > 0 && input.unsigned(input.remaining) !== 0) {
      input.warn('the padding is not zero, so the file may be cut short inside a command');
    }
    return { done: true, value: undefined };
  }

  private readCommand(): DmoCommand {
    const { input } = this;
    this.tick += input.unsigned(DELTA_BITS);
    const short = input.unsigned(1) === 1;
    const number = input.unsigned(numberBits(short));
    const kind = (short ? this.shortKinds : this.longKinds)[number];
    // Commands carry no size, so there is no way past an unknown one.
    if (!kind) throw input.fail(`unknown command ${number} for version ${this.header.version}`);
    input.subject = kind.op;
    const command = { bit: this.bitsRead, tick: this.tick, op: kind.op } as DmoCommand;
    readFields(input, kind.fields, command);
    this.bitsRead = input.position - input.streamAt;
    if (command.op === 'mousePosition') {
      this.x = command.x;
      this.y = command.y;
    } else if (command.op === 'mouseDelta') {
      const { bit, tick, op, dx, dy } = command;
      this.x += dx;
      this.y += dy;
      // Most of a file is these, and an object that is made whole takes much less memory.
      return { bit, tick, op, dx, dy, x: this.x, y: this.y };
    }
    return command;
  }
}

/** The whole file at once. What is wrong with a bad one is thrown, with its byte as `offset`. */
export function readDmo(bytes: Uint8Array): Dmo {
  const reader = new DmoReader(bytes);
  const commands = [...reader];
  const { header, streamOffset, streamBits, warnings } = reader;
  return { header, streamOffset, streamBits, commands, warnings };
}
