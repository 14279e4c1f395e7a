import { RetickError } from '../errors.ts';
import { show } from '../text.ts';
import { type BitReader, BitWriter } from './bits.ts';
import { bytesOfHex, bytesOfText, hexOf, textOf } from './strings.ts';

export type Values = Record<string, unknown>;

/** One type of field, in both directions. `path` names a value that does not fit. */
export type Codec = {
  read(input: BitReader): unknown;
  write(out: BitWriter, value: unknown, path: string): void;
};

/** With `present`, the field exists only for some values of the fields before it. */
export type Field = [name: string, codec: Codec, present?: (earlier: Values) => unknown];

export function misfit(path: string, rule: string, value: unknown): RetickError {
  const problem =
    value === undefined
      ? `is missing. It must be ${rule}`
      : `must be ${rule}, not ${show(value, 60)}`;
  return new RetickError('usage', `${path} ${problem}.`, { argument: path });
}

export function wholeNumber(value: unknown, min: number, max: number, path: string): number {
  if (typeof value === 'number' && Number.isInteger(value) && value >= min && value <= max) {
    return value;
  }
  throw misfit(path, `a whole number from ${min} to ${max}`, value);
}

export function objectAt(path: string, value: unknown): Values {
  if (typeof value === 'object' && value !== null && !Array.isArray(value)) return value as Values;
  throw misfit(path, 'an object', value);
}

export function readFields(input: BitReader, fields: readonly Field[], into: Values): void {
  for (const field of fields) {
    if (!field[2] || field[2](into)) into[field[0]] = field[1].read(input);
  }
}

export function writeFields(
  out: BitWriter,
  fields: readonly Field[],
  values: Values,
  path: string,
): void {
  for (const [name, codec, present] of fields) {
    if (!present || present(values)) codec.write(out, values[name], `${path}.${name}`);
  }
}

export function unsigned(width: number): Codec {
  const max = 2 ** width - 1;
  return {
    read: (input) => input.unsigned(width),
    write: (out, value, path) => out.unsigned(width, wholeNumber(value, 0, max, path)),
  };
}

export function signed(width: number): Codec {
  const half = 2 ** (width - 1);
  return {
    read: (input) => (input.unsigned(width) << (32 - width)) >> (32 - width),
    write: (out, value, path) => out.unsigned(width, wholeNumber(value, -half, half - 1, path)),
  };
}

export const unsigned64: Codec = {
  read(input) {
    const value = BigInt(input.unsigned(32)) + (BigInt(input.unsigned(32)) << 32n);
    return value > Number.MAX_SAFE_INTEGER ? value : Number(value);
  },
  write(out, value, path) {
    const exact = Number.isSafeInteger(value) ? BigInt(value as number) : value;
    if (typeof exact !== 'bigint' || exact !== BigInt.asUintN(64, exact)) {
      throw misfit(path, 'an exact whole number from 0 to 2^64 - 1', value);
    }
    out.unsigned(32, Number(BigInt.asUintN(32, exact)));
    out.unsigned(32, Number(exact >> 32n));
  },
};

export function boolean(width: number): Codec {
  return {
    read(input) {
      const value = input.unsigned(width);
      if (value > 1) input.warn(`${input.subject} has a byte above 1 for true`);
      return value !== 0;
    },
    write(out, value, path) {
      if (typeof value !== 'boolean') throw misfit(path, 'true or false', value);
      out.unsigned(width, Number(value));
    },
  };
}

/** How bytes stand in a command. */
type Spelling = {
  rule: string;
  spell(bytes: Uint8Array): string;
  bytesOf(value: unknown): Uint8Array | undefined;
};

export const TEXT: Spelling = { rule: 'well-formed text', spell: textOf, bytesOf: bytesOfText };
export const HEX: Spelling = { rule: 'pairs of hex digits', spell: hexOf, bytesOf: bytesOfHex };

/** A byte count of `width` bits, then the bytes. Unless `max` is given, the count is signed. */
export function counted(spelling: Spelling, width: number, max = 2 ** (width - 1) - 1): Codec {
  return {
    read(input) {
      const length = input.unsigned(width);
      if (length <= max) return spelling.spell(input.bytes(length));
      throw input.fail(
        `${input.subject} has a length of ${length} bytes, over the limit of ${max}`,
      );
    },
    write(out, value, path) {
      const bytes = spelling.bytesOf(value);
      if (!bytes) throw misfit(path, spelling.rule, value);
      if (bytes.length > max) throw misfit(path, `at most ${max} bytes long`, bytes.length);
      out.unsigned(width, bytes.length);
      out.bytes(bytes);
    },
  };
}

/** A 32-bit count, then the items, each of which takes `leastBytes` or more. */
export function list(item: Codec, leastBytes: number): Codec {
  return {
    read(input) {
      const length = input.unsigned(32);
      input.expectBytes(length * leastBytes, `a count of ${length}`);
      return Array.from({ length }, () => item.read(input));
    },
    write(out, value, path) {
      if (!Array.isArray(value)) throw misfit(path, 'a list', value);
      out.unsigned(32, value.length);
      for (const [index, each] of value.entries()) item.write(out, each, `${path}[${index}]`);
    },
  };
}

export function record(fields: readonly Field[]): Codec {
  return {
    read(input) {
      const values: Values = {};
      readFields(input, fields, values);
      return values;
    },
    write: (out, value, path) => writeFields(out, fields, objectAt(path, value), path),
  };
}

/** A signed 32-bit byte count, then a value that must lie within it. */
export function block(inner: Codec): Codec {
  return {
    read(input) {
      const size = input.unsigned(32) | 0;
      if (size < 0) throw input.fail(`${input.subject} has the negative length ${size}`);
      input.expectBytes(size, `a length of ${size} bytes`);
      const { end, container } = input;
      Object.assign(input, { end: input.position + size * 8, container: 'its block' });
      const value = inner.read(input.begin(input.subject));
      const unused = input.remaining / 8;
      if (unused > 0) input.warn(`${input.subject} is followed by ${unused} unused bytes`);
      Object.assign(input, { position: input.end, end, container });
      return value;
    },
    write(out, value, path) {
      const contents = new BitWriter();
      inner.write(contents, value, path);
      const bytes = contents.finish();
      out.unsigned(32, bytes.length);
      out.bytes(bytes);
    },
  };
}
