import { type ByteReader, ByteWriter } from './bytes.ts';
import { damaged } from './errors.ts';
import { checkKey } from './limits.ts';
import { isPlainObject, isSmallInteger, readValue, setOwn, writeValue } from './values.ts';

/** One thing that came in from outside, or that the game noted, in some tick. */
export type Entry = { kind: string; name: string; value: unknown };

/** A 64-bit hash as two unsigned 32-bit halves. */
export type Digest = readonly [low: number, high: number];

// An entry is stored as a template, which repeats, and holes, which vary. The holes for whole
// numbers form columns of small differences. Numbers are never constants, so they can name holes.
const Hole = { integer: 0, value: 1, missing: 2 } as const;
const MAX_CELLS = 32;

type Cell = string | boolean | null | number;
/** The keys of an object, `true` for an array, `false` for any other value. */
type Form = string[] | boolean;
export type Template = [kind: string, name: string, form: Form, cells: Cell[]];

/** An entry taken apart at once, so that later changes to its value do not reach the file. */
export type SplitEntry = {
  template: Template;
  /** Equal for equal templates. */
  key: string;
  integers: number[];
  values: Uint8Array | undefined;
};

/** `value` must be within the limits, as anything that `asRecorded` returns is. */
export function splitEntry({ kind, name, value }: Entry): SplitEntry {
  const [form, parts] = takeApart(value);
  const integers: number[] = [];
  let values: ByteWriter | undefined;
  const cells = parts.map((part): Cell => {
    if (typeof part === 'string' || typeof part === 'boolean' || part === null) return part;
    if (part === undefined) return Hole.missing;
    if (isSmallInteger(part)) {
      integers.push(part);
      return Hole.integer;
    }
    values ??= new ByteWriter();
    writeValue(values, part);
    return Hole.value;
  });
  const template: Template = [checkKey(kind), checkKey(name), form, cells];
  return { template, key: JSON.stringify(template), integers, values: values?.view() };
}

function takeApart(value: unknown): [Form, unknown[]] {
  if (Array.isArray(value) && value.length <= MAX_CELLS) return [true, [...value]];
  if (isPlainObject(value)) {
    const keys = Object.keys(value);
    if (keys.length <= MAX_CELLS) return [keys, Object.values(value)];
  }
  return [false, [value]];
}

/** The columns that a template's integer holes use. Entries of one kind and name share them. */
export function columnNames([kind, name, form, cells]: Template): string[] {
  return cells.flatMap((cell, i) =>
    cell === Hole.integer ? JSON.stringify([kind, name, Array.isArray(form) ? form[i] : i]) : [],
  );
}

export function readTemplate(input: ByteReader): Template {
  const template = readValue(input);
  if (!Array.isArray(template) || !isTemplate(template)) throw damaged('an entry is malformed');
  const [kind, name, form] = template;
  for (const key of [kind, name, ...(Array.isArray(form) ? form : [])]) checkKey(key);
  return template;
}

function isTemplate(parts: unknown[]): parts is Template {
  const [kind, name, form, cells] = parts;
  if (typeof kind !== 'string' || typeof name !== 'string') return false;
  if (!Array.isArray(cells) || cells.length > MAX_CELLS || !cells.every(isCell)) return false;
  if (!Array.isArray(form)) return form === true || (form === false && cells.length === 1);
  return form.length === cells.length && form.every((key) => typeof key === 'string');
}

function isCell(cell: unknown): boolean {
  if (typeof cell === 'number') return Object.values<number>(Hole).includes(cell);
  return typeof cell === 'string' || typeof cell === 'boolean' || cell === null;
}

export function joinEntry(
  [kind, name, form, cells]: Template,
  columns: readonly { next(): number }[],
  values: ByteReader,
): Entry {
  const budget = { nodes: form ? 1 : 0 };
  let column = 0;
  const parts = cells.map((cell) => {
    if (cell === Hole.value) return readValue(values, form ? 1 : 0, budget);
    if (cell === Hole.integer) return columns[column++].next();
    return cell === Hole.missing ? undefined : cell;
  });
  if (!Array.isArray(form)) return { kind, name, value: form ? parts : parts[0] };
  const value: Record<string, unknown> = {};
  for (let i = 0; i < form.length; i++) setOwn(value, form[i], parts[i]);
  return { kind, name, value };
}
