import {
  boolean,
  counted,
  type Field,
  HEX,
  list,
  signed,
  TEXT,
  unsigned,
  type Values,
} from './fields.ts';
import type { DmoCommand } from './types.ts';

export const DELTA_BITS = 4;
export const MAX_DELTA = 15;

/** Every command begins with a tick delta, the flag `short`, and its number. */
export type CommandKind = {
  op: DmoCommand['op'];
  short: boolean;
  number: number;
  fields: readonly Field[];
  /** The first version that has it. */
  since?: number;
};

export function numberBits(short: boolean): number {
  return short ? 1 : 5;
}

const bit = boolean(1);
const bool8 = boolean(8);
const u8 = unsigned(8);
const s32 = signed(32);
const str = counted(TEXT, 16);
const blob = counted(HEX, 32);
const ok: Field = ['ok', bit];
const ifOk = (earlier: Values): unknown => earlier.ok;

function short(number: number, op: CommandKind['op'], ...fields: Field[]): CommandKind {
  return { op, short: true, number, fields };
}

function long(number: number, op: CommandKind['op'], ...fields: Field[]): CommandKind {
  return { op, short: false, number, fields };
}

export const IDLE = long(31, 'idle');

/** The one table that the reader and the writer both follow. */
export const COMMAND_KINDS: readonly CommandKind[] = [
  short(0, 'mouseDelta', ['dx', signed(6)], ['dy', signed(6)]),
  short(1, 'mouseButton', ['down', bit], ['button', signed(3)]),
  long(0, 'mousePosition', ['x', unsigned(12)], ['y', unsigned(12)]),
  long(1, 'activate', ['active', bit]),
  long(2, 'size', ['minimized', bool8]),
  long(3, 'keyDown', ['key', u8]),
  long(4, 'keyUp', ['key', u8]),
  long(
    5,
    'keyChar',
    ['wide', bit],
    ['char', unsigned(16), ({ wide }) => wide],
    ['char', u8, ({ wide }) => !wide],
  ),
  long(6, 'close'),
  long(7, 'mouseEnter'),
  long(8, 'mouseExit'),
  long(9, 'loadingComplete'),
  long(10, 'registrySubkeys', ok, ['keys', list(str, 2), ifOk]),
  long(11, 'registryRead', ok, ['type', unsigned(32), ifOk], ['data', blob, ifOk]),
  long(12, 'registryWrite', ok),
  long(13, 'registryErase', ok),
  long(14, 'fileExists', ['exists', bit]),
  long(15, 'fileRead', ok, ['data', blob, ifOk]),
  long(16, 'fileWrite', ok),
  long(17, 'httpResult', ['id', s32], ['result', u8], ['data', counted(HEX, 16)]),
  long(18, 'sync', ['data', blob]),
  long(19, 'assertString', ['text', str]),
  long(20, 'assertInt', ['value', s32]),
  long(21, 'mouseWheel', ['delta', signed(8)]),
  long(22, 'handleComplete', ['id', s32]),
  long(23, 'videoData', ['windowed', bool8], ['refreshRate', u8]),
  { ...long(24, 'keyText', ['text', str]), since: 6 },
  IDLE,
];
