import type { BitReader, BitWriter } from './bits.ts';
import {
  block,
  type Codec,
  counted,
  list,
  misfit,
  objectAt,
  record,
  signed,
  TEXT,
  unsigned,
  unsigned64,
  type Values,
  wholeNumber,
} from './fields.ts';
import { hexOf } from './strings.ts';
import type { DmoHeader } from './types.ts';

export const DMO_TICKS_PER_SECOND = 100;
const FILE_ID = Uint8Array.of(0x78, 0xef, 0xbe, 0x42);
const OLDEST = 2;
const NEWEST = 6;

const u32 = unsigned(32);
const marker = record([
  ['name', counted(TEXT, 16)],
  ['tick', u32],
]);

/** What follows the id and the version, in file order. */
const FIELDS: [name: keyof DmoHeader, wording: string, codec: Codec, since: number][] = [
  ['seed', 'the seed', u32, OLDEST],
  ['startTime', 'the start time', unsigned64, 4],
  ['tzOffset', 'the time zone offset', signed(32), 5],
  ['productVersion', 'the product version', counted(TEXT, 16, 0xffff), OLDEST],
  ['markers', 'the marker list', block(list(marker, 6)), OLDEST],
  ['lengthTicks', 'the length in ticks', u32, OLDEST],
];

export function hasDmoId(bytes: Uint8Array): boolean {
  return FILE_ID.every((byte, i) => bytes[i] === byte);
}

export function readDmoHeader(input: BitReader): DmoHeader {
  input.begin('the file id');
  const id = FILE_ID.map(() => input.unsigned(8));
  if (!hasDmoId(id)) {
    throw input.fail(`wrong file id: it begins with the bytes ${hexOf(id)}, not ${hexOf(FILE_ID)}`);
  }
  const version = input.begin('the version').unsigned(32);
  if (version < OLDEST || version > NEWEST) {
    throw input.fail(`unknown version ${version}. retick reads versions ${OLDEST} to ${NEWEST}`);
  }
  const header: Values = { version };
  for (const [name, wording, codec, since] of FIELDS) {
    header[name] = version >= since ? codec.read(input.begin(wording)) : null;
  }
  return header as DmoHeader;
}

/** Returns the version. */
export function writeDmoHeader(out: BitWriter, given: unknown): number {
  const header = objectAt('header', given);
  const version = wholeNumber(header.version, OLDEST, NEWEST, 'header.version');
  out.bytes(FILE_ID);
  out.unsigned(32, version);
  for (const [name, , codec, since] of FIELDS) {
    const value = header[name];
    if (version >= since) codec.write(out, value, `header.${name}`);
    else if (value !== null && value !== undefined) {
      throw misfit(`header.${name}`, `null before version ${since}`, value);
    }
  }
  return version;
}
