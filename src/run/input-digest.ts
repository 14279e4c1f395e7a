import type { Entry } from '../format/entries.ts';
import type { Header } from '../format/header.ts';
import { toJson } from '../format/json.ts';
import { isPlainObject } from '../format/values.ts';
import { INPUT, sourceOf } from '../journal/journal.ts';
import { combine, digestText, digestToHex, EMPTY_DIGEST } from '../state/digest.ts';
import { sortKeys } from './admission.ts';

const POINTER = ['x', 'y', 'button'];
/** The fields that tell one play from another. A sender could vary any other for free. */
const TELLING_FIELDS = new Map<unknown, string[]>([
  ['keydown', ['code']],
  ['keyup', ['code']],
  ['pointermove', ['x', 'y']],
  ['pointerdown', POINTER],
  ['pointerup', POINTER],
  ['wheel', ['deltaX', 'deltaY']],
  ['text', ['text']],
  ['gamepad', ['buttons', 'axes']],
  ['command', ['data']],
  ['task', ['label', 'value']],
]);

/** A hash of the seed, the params and what was played, however the file was written. */
export class InputDigest {
  private digest = EMPTY_DIGEST;

  constructor({ seed, params }: Pick<Header, 'seed' | 'params'>) {
    this.fold([seed, params]);
  }

  /** Inputs go first, since their place among a tick's other entries means nothing. */
  add(tick: number, entries: readonly Entry[]): void {
    for (const { kind, value } of entries) {
      if (kind !== INPUT || !isPlainObject(value)) continue;
      const fields = TELLING_FIELDS.get(value.type);
      if (fields) this.fold([tick, value.type, ...fields.map((field) => value[field] ?? 0)]);
    }
    // A game may poll its input through `sync`.
    for (const { kind, name, value } of entries) {
      if (sourceOf(kind) === 'sync') this.fold([tick, 'sync', name, value]);
    }
  }

  toString(): string {
    return digestToHex(this.digest);
  }

  private fold(parts: unknown[]): void {
    const text = toJson(sortKeys(parts)).replaceAll('"-0"', '0');
    this.digest = combine(this.digest, digestText(text));
  }
}
