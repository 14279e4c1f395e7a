import type { Digest } from '../../format/entries.ts';
import { typeName } from '../../format/text.ts';
import { digestText } from '../../state/digest.ts';
import { here, runtime } from './runtime.ts';
import { activity } from './tasks.ts';

/** A longer array is sampled evenly, which bounds the cost of a frame. */
const MAX_ELEMENTS = 65_536;
const NAN = 0x7ff80000;
const FLOAT_NAN = 0x7fc00000;
/** V8 stores this for a hole in an array of numbers. Other NaNs are more likely to be colours. */
const UNDEFINED_AS_FLOAT = 0x7ff7ffff;

const float = new Float64Array(1);
const floatWords = new Int32Array(float.buffer);
const identities = new WeakMap<object, number>();
const { imul } = Math;
let identityCount = 0;
/** The low and the high word. In variables, an engine would box them at each step. */
const hash = new Int32Array(2);

function addWord(word: number): void {
  const mixed = hash[0] ^ imul(word ^ (word >>> 15), 0xcc9e2d51);
  hash[0] = imul((mixed << 13) | (mixed >>> 19), 0x1b873593) + 0x6b64e654;
  hash[1] = imul(hash[1] ^ (hash[1] >>> 16) ^ hash[0], 0x85ebca6b) + word;
}

function addNumber(value: number): void {
  float[0] = value;
  // The bits of a NaN differ between engines.
  addWord(Number.isNaN(value) ? NAN : floatWords[0] ^ imul(floatWords[1], 0x9e3779b1));
}

function addValue(value: unknown): void {
  if (typeof value === 'number') addNumber(value);
  else if (typeof value === 'string') addWord(digestText(value)[0]);
  else if (typeof value !== 'object' || value === null) addWord(value ? 1 : 2);
  else if (Array.isArray(value)) for (const item of value) addValue(item);
  else if (ArrayBuffer.isView(value)) addElements(value);
  else if (value instanceof ArrayBuffer) addElements(new Uint8Array(value));
  else addWord(identityOf(value));
}

/** The bytes of a buffer may be floats, so words that would be a NaN all count the same. */
function addElements(view: ArrayBufferView): void {
  const { buffer, byteOffset, byteLength } = view;
  const aligned = byteOffset % 4 === 0;
  const words = aligned ? new Int32Array(buffer, byteOffset, byteLength >>> 2) : [];
  const rest = new Uint8Array(buffer, byteOffset + 4 * words.length, byteLength - 4 * words.length);
  const otherNan = runtime.rules.standardMath ? UNDEFINED_AS_FLOAT : FLOAT_NAN;
  addWord(byteLength);
  for (const list of [words, rest]) {
    const step = (list.length / MAX_ELEMENTS) | 1;
    for (let i = 0; i < list.length; i += step) {
      const unsigned = list[i] & 0x7fffffff;
      addWord(unsigned === FLOAT_NAN || unsigned === otherNan ? NAN : list[i]);
    }
  }
}

/** An image counts by its file's name, and any other object by when it was first drawn with. */
function identityOf(object: object): number {
  let identity = identities.get(object);
  if (identity === undefined) {
    const isImage = here.realm.imageSource?.(object) !== undefined;
    identity = isImage ? digestText(nameOf(object))[0] : ++identityCount;
    identities.set(object, identity);
  }
  return identity;
}

export function nameOf(object: object): string {
  const source = here.realm.imageSource?.(object) ?? '';
  return /^https?:[^?#]*\/([^?#]*)/.exec(source)?.[1] ?? typeName(object);
}

/** The running hash of every draw call and its arguments. */
export const drawing = {
  add(name: string, nameWord: number, args: readonly unknown[]): void {
    activity.drawCalls++;
    addWord(nameWord);
    for (let i = 0; i < args.length; i++) addValue(args[i]);
    runtime.onDraw?.(name, args);
  },
  /** For an image that is given another file. */
  forget: (object: object): boolean => identities.delete(object),
  digest: (): Digest => [hash[0] >>> 0, hash[1] >>> 0],
};

/** The hash of one array by itself. */
export function digestElements(view: ArrayBufferView): Digest {
  const before = hash.slice();
  hash.fill(0);
  addElements(view);
  const digest = drawing.digest();
  hash.set(before);
  return digest;
}
