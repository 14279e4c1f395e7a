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
type Reader = (object: Fields, cells: Float64Array, first: number, sink: CellSink) => void;

// An object with more keys is a dictionary, whose keys seldom come again.
const MAX_KEYS = 96;
const MAX_KNOWN = 20_000;
const USES_BEFORE_COMPILING = 64;
const MAX_COMPILED = 2000;

let compilesLeft = MAX_COMPILED;

/** A list of keys in order. Shapes in frequent use get code of their own, with the same output. */
export class Shape {
  readonly keys: readonly string[];
  readonly digest: Digest;
  private uses = 0;
  private reader: Reader | undefined;
  private maker: ((prototype: object | null) => Fields) | undefined;

  constructor(keys: readonly string[]) {
    this.keys = keys;
    this.digest = keys.reduce((sum, key) => combine(sum, digestText(key)), EMPTY_DIGEST);
  }

  /** Whether these are the object's own keys. Unlike Object.keys, it allocates nothing. */
  fits(object: object): boolean {
    const { keys } = this;
    let count = 0;
    for (const key in object) {
      // biome-ignore lint/suspicious/noPrototypeBuiltins: inside for-in, V8 drops this call, and not Object.hasOwn
      if (!Object.prototype.hasOwnProperty.call(object, key)) break;
      if (keys[count++] !== key) return false;
    }
    return count === keys.length;
  }

  read(object: Fields, cells: Float64Array, first: number, sink: CellSink): void {
    if (this.reader) {
      this.reader(object, cells, first, sink);
      return;
    }
    const { keys } = this;
    for (let i = 0; i < keys.length; i++) sink.put(object[keys[i]], first + i);
    if (++this.uses === USES_BEFORE_COMPILING) this.compile();
  }

  /** An object with these keys. A literal gives it the same fast layout as the game's own. */
  make(prototype: object | null): Fields {
    if (this.maker) return this.maker(prototype);
    const object: Fields = {};
    for (const key of this.keys) setOwn(object, key, 0);
    return Object.setPrototypeOf(object, prototype);
  }

  private compile(): void {
    const { keys } = this;
    // Keys may come from a recording, so only bare names go into source text.
    const safe = keys.every((key) => isIdentifier(key) && key !== '__proto__');
    if (!safe || keys.length > MAX_KEYS || compilesLeft <= 0) return;
    compilesLeft--;
    const reads = keys.map(
      (key, i) =>
        `v=o.${key};if(typeof v==="number"&&v===v)c[n+${i}]=v;else if(typeof v==="string")s.putLeaf(v,n+${i});else s.put(v,n+${i});`,
    );
    const zeros = keys.map((key) => `${key}:0`).join();
    const literal = `return p===Object.prototype?{${zeros}}:{__proto__:p,${zeros}}`;
    try {
      this.reader = new Function('o', 'c', 'n', 's', `let v;${reads.join('')}`) as Reader;
      this.maker = new Function('p', literal) as typeof this.maker;
    } catch {
      // The page's Content Security Policy forbids generated code.
      compilesLeft = 0;
    }
  }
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
