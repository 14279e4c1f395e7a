import { bytesOf } from '../format/bytes.ts';
import type { Digest } from '../format/entries.ts';
import { combine, digestText } from './digest.ts';
import { type Family, Kind, type StateType, VIEWS } from './kinds.ts';
import { murmur, xxLanes } from './mixing.ts';
import type { Shape } from './shapes.ts';
import { Tag } from './tape.ts';
import type { VisitedObject } from './visits.ts';
import { Walker } from './walker.ts';

const BIGINT = digestText('bigint');
const SYMBOL = digestText('symbol');
const RECENT_TEXTS = 256;
const RECENT_LENGTH = 64;

/**
 * Hashes data, such as a result, by its enumerable fields and its items. `StateHasher` adds all
 * else that a state may hold. Keep one for each run: it is quickest on objects that it has met.
 */
export class Hasher extends Walker {
  /** A state repeats a few words, such as its kinds of unit. This finds them quicker than a Map. */
  private readonly recentTexts: ({ text: string; low: number; high: number } | undefined)[] =
    Array(RECENT_TEXTS);

  hash(state: unknown): Digest {
    this.walk(state);
    const { tape } = this;
    const cells = tape.length;
    if (cells % 2 === 1) this.add(0);
    return murmur(xxLanes(tape.words, 2 * tape.length), 4, cells);
  }

  /** Calls `dispose` on every value in the state whose type has one. */
  dispose(state: unknown): void {
    this.walk(state);
    for (const { object, family } of this.met) family?.custom?.type.dispose?.(object);
  }

  putLeaf(value: unknown, cell: number): void {
    const { tape } = this;
    if (typeof value === 'string') this.putText(value, cell);
    else if (typeof value === 'bigint') {
      tape.setDigest(cell, combine(BIGINT, digestText(value.toString(16))));
    } else if (typeof value === 'symbol') {
      tape.setDigest(cell, combine(SYMBOL, digestText(value.description ?? '')));
    } else tape.setTag(cell, Tag.function, 0);
  }

  private putText(text: string, cell: number): void {
    const at = (text.length + 8 * text.charCodeAt(0)) & (RECENT_TEXTS - 1);
    let recent = this.recentTexts[at];
    if (recent?.text !== text) {
      const digest = digestText(text);
      recent = { text, low: digest[0] | 0, high: digest[1] | 0 };
      if (text.length <= RECENT_LENGTH) this.recentTexts[at] = recent;
    }
    this.tape.setWords(cell, recent.low, recent.high);
  }

  protected isPlain(visited: VisitedObject, isAlike: boolean): boolean {
    return isAlike || visited.plainShape !== undefined;
  }

  protected addHead(_visited: VisitedObject, family: Family, shape: Shape | undefined): void {
    const { tape } = this;
    if (family.kind !== Kind.object) tape.setTag(tape.extend(1), Tag.head, family.kind);
    if (shape) tape.setDigest(tape.extend(1), shape.digest);
    else if (family.custom) this.add(family.custom.name);
  }

  /** A view counts for its own elements only: the rest of its buffer may be anyone's. */
  protected addBinary(object: object, family: Family): void {
    if (family.kind === Kind.opaque) return;
    const { tape } = this;
    this.add(family.view);
    const type = VIEWS[family.view];
    if (type === Float64Array || type === Float32Array) {
      this.addFloats(object as Float64Array);
      return;
    }
    const bytes = bytesIn(object);
    this.add(bytes.length);
    if (bytes.length === 0) return;
    const first = tape.extend(Math.ceil(bytes.length / 8));
    tape.cells[tape.length - 1] = 0;
    new Uint8Array(tape.cells.buffer).set(bytes, 8 * first);
  }

  /** The bits of a NaN differ between engines, so floats go in as numbers, not as bytes. */
  private addFloats(floats: Float64Array): void {
    const { tape } = this;
    this.add(floats.length);
    const first = tape.extend(floats.length);
    const { cells, length } = tape;
    cells.set(floats, first);
    for (let cell = first; cell < length; cell++) {
      if (Number.isNaN(cells[cell])) tape.setTag(cell, Tag.nan, 0);
    }
  }

  protected contentsOf(object: object, type: StateType): unknown {
    return type.describe ? type.describe(object) : type.save(object);
  }
}

/** Of a buffer or a view. */
export function bytesIn(object: object): Uint8Array {
  return ArrayBuffer.isView(object) ? bytesOf(object) : new Uint8Array(object as ArrayBuffer);
}
