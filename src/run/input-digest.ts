import type { Digest, Entry } from '../format/entries.ts';
import type { Header } from '../format/header.ts';
import { isPlainObject } from '../format/values.ts';
import { INPUT, sourceOf } from '../journal/journal.ts';
import { combine, digestToHex, EMPTY_DIGEST } from '../state/digest.ts';
import { Hasher } from '../state/hasher.ts';
import { sortKeys } from './sort-keys.ts';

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

function playedInModule({ value }: Entry): unknown[] | undefined {
  if (!isPlainObject(value)) return undefined;
  const fields = TELLING_FIELDS.get(value.type);
  return fields && [value.type, ...fields.map((field) => value[field] ?? 0)];
}

/** A page's events, and the fields that it read from them, but not its frames, timers or times. */
function playedInPage({ name, value }: Entry): unknown[] | undefined {
  if (Array.isArray(value)) return [name, value];
  return name === 'event' && isPlainObject(value) ? [value.type] : undefined;
}

/** A hash of the seed, the params and what was played, however the file was written. */
export class InputDigest {
  #digest = EMPTY_DIGEST;
  readonly #hasher = new Hasher({});
  readonly #playedIn: (entry: Entry) => unknown[] | undefined;

  /** `startHash` is that of the snapshot which the play starts from. */
  constructor({ kind, seed, params }: Header, startHash?: Digest) {
    this.#playedIn = kind === 'page' ? playedInPage : playedInModule;
    this.#fold([seed, params, ...(startHash ?? [])]);
  }

  /** Inputs go first, since their place among a tick's other entries means nothing. */
  add(tick: number, entries: readonly Entry[]): void {
    for (const entry of entries) {
      const played = entry.kind === INPUT && this.#playedIn(entry);
      if (played) this.#fold([tick, ...played]);
    }
    // A game may poll its input through `sync`.
    for (const { kind, name, value } of entries) {
      if (sourceOf(kind) === 'sync') this.#fold([tick, 'sync', name, value]);
    }
  }

  toString(): string {
    return digestToHex(this.#digest);
  }

  /** The order of keys and the sign of a zero are free to vary too. */
  #fold(parts: unknown[]): void {
    const plain = sortKeys(parts, (leaf) => (leaf === 0 ? 0 : leaf));
    this.#digest = combine(this.#digest, this.#hasher.hash(plain));
  }
}
