import type { Digest } from '../../format/entries.ts';
import { typeName } from '../../format/text.ts';
import { combine, digestText, EMPTY_DIGEST } from '../../state/digest.ts';
import { digestElements } from './draw-hash.ts';
import { withoutPlaces } from './urls.ts';

const MAX_PARTS = 100_000;
/** Each browser words a stack in its own way. */
const STACK = /(^\s+at |@).*:\d+:\d+/m;

/** A hash of what a message holds. The browser's own objects count by their type's name. */
export function digestMessage(message: unknown): Digest {
  const waiting = [message];
  const seen = new Set<unknown>();
  let text = '';
  for (let i = 0; i < waiting.length && i < MAX_PARTS; i++) {
    const part = waiting[i];
    if (typeof part === 'string') text += STACK.test(part) ? ',' : `"${withoutPlaces(part)},`;
    else if (typeof part !== 'object' || part === null) text += `${String(part)},`;
    else if (!seen.has(part)) {
      seen.add(part);
      text += describe(part, waiting);
    }
  }
  return digestText(text);
}

/** Adds the object's parts to `waiting`. */
function describe(object: object, waiting: unknown[]): string {
  const type = typeName(object);
  if (type === 'ArrayBuffer') return `${digestElements(new Uint8Array(object as ArrayBuffer))},`;
  if (ArrayBuffer.isView(object)) {
    return typeName(object.buffer) === 'ArrayBuffer' ? `${digestElements(object)},` : 'shared,';
  }
  if (type === 'Date') return `${Number(object)},`;
  if (type === 'Map' || type === 'Set' || type === 'Array') {
    const before = waiting.length;
    for (const item of object as Iterable<unknown>) if (waiting.push(item) > MAX_PARTS) break;
    return `${type}${waiting.length - before},`;
  }
  if (type !== 'Object') return `${type},`;
  const keys = Object.keys(object);
  for (const key of keys) waiting.push(Object.getOwnPropertyDescriptor(object, key)?.value);
  return `{${keys}}`;
}

/** The running hash of the messages that this frame or worker has sent. */
export const sentMessages = {
  count: 0,
  running: EMPTY_DIGEST,
  isNews: false,
  add(digest: Digest): void {
    sentMessages.count++;
    sentMessages.running = combine(sentMessages.running, digest);
    sentMessages.isNews = true;
  },
  /** Whether it has sent any since the tick before. */
  afterTick(): boolean {
    const { isNews } = sentMessages;
    sentMessages.isNews = false;
    return isNews;
  },
};
