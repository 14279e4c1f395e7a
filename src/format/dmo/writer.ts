import { isRetickError, RetickError } from '../errors.ts';
import { BitWriter, MAX_DMO_BYTES } from './bits.ts';
import {
  COMMAND_KINDS,
  type CommandKind,
  DELTA_BITS,
  IDLE,
  kindsOf,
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
  header: DmoHeader;
  commands: Iterable<DmoCommand>;
}): Uint8Array<ArrayBuffer> {
  const { header, commands } = objectAt('The demo', dmo);
  const out = new BitWriter();
  const version = writeDmoHeader(out, header);
  if (!isIterable(commands)) throw misfit('commands', 'a list', commands);
  let written = 0;
  let clock = 0;
  let previous: CommandKind | undefined;
  for (const given of commands) {
    const path = `commands[${written++}]`;
    const command = objectAt(path, given);
    const kind = kindNamed(command.op, version, `${path}.op`);
    const tick = wholeNumber(command.tick, 0, MAX_TICK, `${path}.tick`);
    if (tick < clock) throw outOfOrder(path, tick, clock, kind === IDLE || previous === IDLE);
    writeHead(out, kind, tick - clock, path);
    try {
      writeFields(out, kind.fields, command, path);
    } catch (error) {
      // Nobody counts the commands of a file, so say what to search for.
      if (isRetickError(error)) error.message += ` This is the ${kind.op} at tick ${tick}.`;
      throw error;
    }
    clock = tick;
    previous = kind;
  }
  if (written === 0) throw misfit('commands', 'a list of at least one command', []);
  return out.finish();
}

function isIterable(value: unknown): value is Iterable<unknown> {
  return typeof value === 'object' && value !== null && Symbol.iterator in value;
}

function kindNamed(op: unknown, version: number, path: string): CommandKind {
  const kind = typeof op === 'string' ? KINDS_BY_NAME.get(op.toLowerCase()) : undefined;
  if (!kind) {
    const names = kindsOf(version).map((each) => each.op);
    throw misfit(path, `one of ${names.join(', ')}`, op);
  }
  if (version >= (kind.since ?? 0)) return kind;
  const need = `needs version ${kind.since}, but header.version is ${version}`;
  throw new RetickError('usage', `${path} is ${kind.op}, which ${need}.`);
}

function outOfOrder(path: string, tick: number, clock: number, atIdle: boolean): RetickError {
  const remedy = atIdle ? 'Idles may simply be deleted' : 'Commands must be in order of time';
  const problem = `is ${tick}, but the command before it is at tick ${clock}`;
  return new RetickError('usage', `${path}.tick ${problem}. ${remedy}.`);
}

function writeHead(out: BitWriter, kind: CommandKind, gap: number, path: string): void {
  const idles = Math.max(0, Math.ceil(gap / MAX_DELTA) - 1);
  if (idles * IDLE_BITS > 8 * MAX_DMO_BYTES) {
    throw new RetickError('limit', `${path}.tick is so late that its idles alone pass 64 MiB.`);
  }
  for (let i = 0; i < idles; i++) writeHead(out, IDLE, MAX_DELTA, path);
  out.unsigned(DELTA_BITS, gap - idles * MAX_DELTA);
  out.unsigned(1, Number(kind.short));
  out.unsigned(numberBits(kind.short), kind.number);
}
