import { joinPath, show } from '../../../format/text.ts';
import { entityName } from '../../../state/diff.ts';
import { digestText } from '../../../state/digest.ts';
import { isOwned, Scope } from './hidden.ts';
import {
  ABSENT,
  elementsOf,
  isBinary,
  kindsOf,
  leadsToCode,
  STORES,
  type StoreKind,
} from './stores.ts';

/** A key that is an object differs from run to run, so it is given by a path of its own. */
export type PathStep = { kind: StoreKind; key: unknown; keyPath?: HeapPath };

/** The way from a run's roots to one value. It means the same in any run, at any moment. */
export type HeapPath = readonly PathStep[];

/** A step as one run has it now. */
export type HeapSlot = { holder: object; kind: StoreKind; key: unknown };

/** `slots` goes as far as the path does in this run. */
export function follow(roots: Scope, heapPath: HeapPath): { slots: HeapSlot[]; value: unknown } {
  const slots: HeapSlot[] = [];
  let value: unknown = roots;
  for (const { kind, key: plainKey, keyPath } of heapPath) {
    if (!isOwned(value) || !kindsOf(value).includes(kind)) return { slots, value: ABSENT };
    const key = keyPath ? follow(roots, keyPath).value : plainKey;
    slots.push({ holder: value, kind, key });
    value = STORES[kind].get(value, key);
  }
  return { slots, value };
}

/** As it would be written in the game: `fog.cells[231]`, or `speeds.get(state.planes[0])`. */
export function formatPath(heapPath: HeapPath, nameOf = (name: string): string => name): string {
  let text = '';
  for (const { kind, key, keyPath } of heapPath) {
    const argument = (): string => (keyPath ? formatPath(keyPath, nameOf) : show(key, 60));
    if (kind === 'variables') text = nameOf(key as string);
    else if (kind === 'entries') text += `.get(${argument()})`;
    else if (kind === 'members') text += `.has(${argument()})`;
    else if (kind === 'time' || kind === 'weak') text += `.${key}()`;
    else if (kind === 'privates') text += `.${key}`;
    else if (!leadsToCode(kind)) text = joinPath(text, typeof key === 'number' ? key : String(key));
  }
  // This is the bundler's name for an imported CommonJS module.
  return text.replace(/^import_\w+\.(default\.)?/, '');
}

/** The same for `pool[3].x` and `pool[8].x`. */
export function patternOf(heapPath: HeapPath): string {
  const varies = ({ kind, key }: PathStep): boolean =>
    kind === 'items' || kind === 'entries' || kind === 'members' || /\d/.test(String(key));
  return heapPath
    .map((step) => (step.kind !== 'variables' && varies(step) ? '*' : String(step.key)))
    .join('.');
}

/** The last object on the way, or key, that has an id, a name or a kind. */
export function entityOn(slots: readonly HeapSlot[]): string | undefined {
  return slots
    .slice(2)
    .flatMap(({ holder, key }) => [holder, key])
    .filter((each) => isOwned(each) && typeof each === 'object' && !(each instanceof Scope))
    .map((each) => entityName((key) => STORES.fields.get(each as object, key)))
    .findLast(Boolean);
}

const MAX_PARTS = 50_000;
const bits = new Float64Array(1);
const words = new Int32Array(bits.buffer);

/** A hash of a value's contents down to `depth`, which can be compared between runs. */
export function fingerprint(root: unknown, depth = 3): number {
  let hash = 0;
  let left = MAX_PARTS;
  const mix = (word: number): void => {
    hash = Math.imul(hash ^ word, 0x9e3779b1);
    hash = ((hash << 13) | (hash >>> 19)) + 1;
  };
  const add = (value: unknown, levels: number): void => {
    if (typeof value === 'number' && !Number.isNaN(value)) {
      bits[0] = value;
      mix(words[0]);
      mix(words[1]);
    } else if (Object(value) !== value) mix(digestText(typeof value + String(value))[0]);
    else if (!isOwned(value) || levels === 0 || left < 0) mix(1);
    else if (Array.isArray(value) || isBinary(value)) {
      const elements = elementsOf(value);
      left -= elements.length;
      mix(elements.length);
      for (const element of elements) add(element, levels - 1);
    } else {
      for (const kind of kindsOf(value).filter((each) => !leadsToCode(each))) {
        for (const key of STORES[kind].keys(value)) {
          left--;
          add(key, levels - 1);
          add(STORES[kind].get(value, key), levels - 1);
        }
      }
    }
  };
  add(root, depth);
  return hash;
}
