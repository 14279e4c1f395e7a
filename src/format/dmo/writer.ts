import { concatBytes } from '../bytes.ts';
import { isRetickError, RetickError } from '../errors.ts';
import { BitWriter, checkDmoSize, MAX_DMO_BYTES } from './bits.ts';
import {
  COMMAND_KINDS,
  type CommandKind,
  DELTA_BITS,
  IDLE,
  MAX_DELTA,
  numberBits,
} from './commands.ts';
import { misfit, objectAt, wholeNumber, writeFields } from './fields.ts';
import { writeDmoHeader } from './header.ts';
import type { DmoCommand, DmoHeader } from './types.ts';

const MAX_TICK = 0xffffffff;
const IDLE_BITS = DELTA_BITS + 1 + numberBits(IDLE.short);
const KINDS_BY_NAME = new Map(COMMAND_KINDS.map((kind) => [kind.op.toLowerCase(), kind]));

/** Adds the idles that long gaps need. A value that does not fit its field is refused by name. */
export function writeDmo(dmo: {
  /** Its `version` decides which commands there may be. */
  header: DmoHeader;
  /** In order of their ticks. */
  commands: Iterable<DmoCommand>;
}): Uint8Array<ArrayBuffer> {
  const { header, commands } = objectAt('The demo', dmo);
  if (!isIterable(commands)) throw misfit('commands', 'a list', commands);
  const writer = new DmoWriter();
  for (const command of commands) writer.add(command);
  return writer.finish(header);
}

/** It takes the header last, since JSON may have it there. */
export class DmoWriter {
  /** How many commands were added, and the tick of the last. */
  count = 0;
  tick = 0;
  private readonly stream = new BitWriter();
  private previous: CommandKind | undefined;
  /** The first command that needs the highest version. */
  private newest = { since: 0, op: '', path: '' };

  /** Returns the command's `op` as the table spells it. */
  add(given: unknown): DmoCommand['op'] {
    const path = `commands[${this.count++}]`;
    const command = objectAt(path, given);
    const kind = kindNamed(command.op, `${path}.op`);
    const { op, since = 0 } = kind;
    const tick = wholeNumber(command.tick, 0, MAX_TICK, `${path}.tick`);
    if (tick < this.tick) {
      throw outOfOrder(path, tick, this.tick, kind === IDLE || this.previous === IDLE);
    }
    writeHead(this.stream, kind, tick - this.tick, path);
    try {
      writeFields(this.stream, kind.fields, command, path);
    } catch (error) {
      // Nobody counts the commands of a file, so say what to search for.
      if (isRetickError(error)) error.message += ` This is the ${op} at tick ${tick}.`;
      throw error;
    }
    if (since > this.newest.since) this.newest = { since, op, path };
    this.tick = tick;
    this.previous = kind;
    return op;
  }

  finish(header: unknown): Uint8Array<ArrayBuffer> {
    const head = new BitWriter();
    const version = writeDmoHeader(head, header);
    if (this.count === 0) throw misfit('commands', 'a list of at least one command', []);
    const { since, op, path } = this.newest;
    if (version < since) {
      const need = `needs version ${since}, but header.version is ${version}`;
      throw new RetickError('usage', `${path}.op is ${op}, which ${need}.`, {
        argument: `${path}.op`,
      });
    }
    const bytes = concatBytes([head.finish(), this.stream.finish()]);
    checkDmoSize(bytes.length);
    return bytes;
  }
}

function isIterable(value: unknown): value is Iterable<unknown> {
  return typeof value === 'object' && value !== null && Symbol.iterator in value;
}

function kindNamed(op: unknown, path: string): CommandKind {
  const kind = typeof op === 'string' ? KINDS_BY_NAME.get(op.toLowerCase()) : undefined;
  if (kind) return kind;
  throw misfit(path, `one of ${COMMAND_KINDS.map((each) => each.op).join(', ')}`, op);
}

function outOfOrder(path: string, tick: number, clock: number, atIdle: boolean): RetickError {
  const remedy = atIdle ? 'Idles may simply be deleted' : 'Commands must be in order of time';
  const problem = `is ${tick}, but the command before it is at tick ${clock}`;
  return new RetickError('usage', `${path}.tick ${problem}. ${remedy}.`, {
    argument: `${path}.tick`,
  });
}

function writeHead(out: BitWriter, kind: CommandKind, gap: number, path: string): void {
  const idles = Math.max(0, Math.ceil(gap / MAX_DELTA) - 1);
  if (idles * IDLE_BITS > 8 * MAX_DMO_BYTES) {
    throw new RetickError('limit', `${path}.tick is so late that its idles alone pass 64 MiB.`, {
      limit: 'dmoBytes',
    });
  }
  for (let i = 0; i < idles; i++) writeHead(out, IDLE, MAX_DELTA, path);
  out.unsigned(DELTA_BITS, gap - idles * MAX_DELTA);
  out.unsigned(1, Number(kind.short));
  out.unsigned(numberBits(kind.short), kind.number);
}
