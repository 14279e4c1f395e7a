import type { Digest } from '../format/entries.ts';
import { isIdentifier } from '../format/text.ts';
import { setOwn } from '../format/values.ts';
import { combine, digestText, EMPTY_DIGEST } from './digest.ts';

export type Fields = Record<string, unknown>;
/** Where a shape's reader puts values: numbers straight into cells, all else through `put`. */
export type CellSink = {
  put(value: unknown, cell: number): void;
  putLeaf(value: unknown, cell: number): void;
};

/** Where a shape's writer gets the values that are no numbers. */
export type CellSource = { valueAt(cell: number): unknown };

// An object with more keys is a dictionary, whose keys seldom come again.
const MAX_KEYS = 96;
const MAX_KNOWN = 20_000;
const USES_BEFORE_COMPILING = 64;
const MAX_COMPILED = 2000;

let compilesLeft = MAX_COMPILED;

/** What is done with the objects of one shape. */
type Routines = {
  /** Whether these are the object's own keys. Unlike Object.keys, it allocates nothing. */
  fits(object: object): boolean;
  read(object: Fields, cells: Float64Array, first: number, sink: CellSink): void;
  write(object: Fields, cells: Float64Array, first: number, source: CellSource): void;
  /** An object with these keys, to be filled. */
  make(prototype: object | null): Fields;
};

/**
 * A list of keys in order. Shapes in frequent use get routines of their own, with the same output.
 */
export class Shape implements Routines {
  readonly keys: readonly string[];
  readonly digest: Digest;
  fits = fitsAny;
  read = readAny;
  write = writeAny;
  make = makeAny;
  uses = 0;

  constructor(keys: readonly string[]) {
    this.keys = keys;
    this.digest = keys.reduce((sum, key) => combine(sum, digestText(key)), EMPTY_DIGEST);
  }
}

function fitsAny(this: Shape, object: object): boolean {
  const { keys } = this;
  let count = 0;
  for (const key in object) {
    // biome-ignore lint/suspicious/noPrototypeBuiltins: inside for-in, V8 drops this call, and not Object.hasOwn
    if (!Object.prototype.hasOwnProperty.call(object, key)) break;
    if (keys[count++] !== key) return false;
  }
  return count === keys.length;
}

function readAny(
  this: Shape,
  object: Fields,
  _cells: Float64Array,
  first: number,
  sink: CellSink,
): void {
  const { keys } = this;
  for (let i = 0; i < keys.length; i++) sink.put(object[keys[i]], first + i);
  if (++this.uses === USES_BEFORE_COMPILING) Object.assign(this, compile(keys));
}

function writeAny(
  this: Shape,
  object: Fields,
  _cells: Float64Array,
  first: number,
  source: CellSource,
): void {
  const { keys } = this;
  for (let i = 0; i < keys.length; i++) object[keys[i]] = source.valueAt(first + i);
}

function makeAny(this: Shape, prototype: object | null): Fields {
  const object: Fields = {};
  for (const key of this.keys) setOwn(object, key, 0);
  return Object.setPrototypeOf(object, prototype);
}

/**
 * The same routines for one shape. An engine then learns each shape's layout apart: in shared code, a
 * single dictionary in the state would halve the speed for every object.
 */
function compile(keys: readonly string[]): Routines | undefined {
  // Keys may come from a recording, so only bare names go into source text.
  const safe = keys.every((key) => isIdentifier(key) && key !== '__proto__');
  if (!safe || keys.length > MAX_KEYS || compilesLeft <= 0) return undefined;
  compilesLeft--;
  try {
    return new Function(routinesSource(keys))();
  } catch {
    // The page's Content Security Policy forbids generated code.
    compilesLeft = 0;
    return undefined;
  }
}

function routinesSource(keys: readonly string[]): string {
  const reads = keys.map(
    (key, index) => `
        value = object.${key};
        if (typeof value === 'number' && value === value) cells[first + ${index}] = value;
        else if (typeof value === 'string') sink.putLeaf(value, first + ${index});
        else sink.put(value, first + ${index});`,
  );
  // Every cell that is no number is a NaN. Engines store `| 0` as an integer.
  const writes = keys.map(
    (key, index) => `
      value = cells[first + ${index}];
      object.${key} = value !== value ? source.valueAt(first + ${index}) : Object.is(value | 0, value) ? value | 0 : value;`,
  );
  // The last key keeps an object with one key too many from reading past the list, which is slow.
  const keyList = JSON.stringify([...keys, '']);
  // A literal gives the same fast layout as the game's own.
  const zeros = keys.map((key) => `${key}: 0`).join(', ');
  return `
    const keys = ${keyList};
    return {
      fits(object) {
        let count = 0;
        for (const key in object) {
          if (!Object.prototype.hasOwnProperty.call(object, key)) break;
          if (keys[count] !== key) return false;
          count = (count + 1) | 0;
        }
        return count === ${keys.length};
      },
      read(object, cells, first, sink) {
        let value;${reads.join('')}
      },
      write(object, cells, first, source) {
        let value;${writes.join('')}
      },
      make(prototype) {
        return prototype === Object.prototype ? { ${zeros} } : { __proto__: prototype, ${zeros} };
      },
    };`;
}

type Branch = { shape?: Shape; next?: Map<string, Branch> };

let root: Branch = {};
let known = 0;

export function shapeOf(keys: readonly string[]): Shape {
  if (keys.length > MAX_KEYS) return new Shape(keys);
  if (known > MAX_KNOWN) {
    root = {};
    known = 0;
  }
  let branch = root;
  for (const key of keys) {
    branch.next ??= new Map();
    let next = branch.next.get(key);
    if (!next) {
      next = {};
      branch.next.set(key, next);
      known++;
    }
    branch = next;
  }
  branch.shape ??= new Shape(keys);
  return branch.shape;
}
