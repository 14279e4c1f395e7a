// How any value that the browser gives is stored, and what the game gets in its place.

import { messageOf } from '../../format/errors.ts';
import { typeName } from '../../format/text.ts';
import { asRecorded, isPlainObject } from '../../format/values.ts';
import { here, type Wire } from './runtime.ts';

const DATA_TYPES = /^(Object|Array|Map|Set|Date|ArrayBuffer|\w+\d+(Clamped)?Array)$/;
/** The browser's own functions take these as arguments, and would refuse a proxy. */
const OPAQUE_TYPES = /^(Blob|File|ImageBitmap|ImageData|MediaStream|MessagePort|Response|Window)$/;
const ERROR_CLASSES = [Error, TypeError, RangeError, SyntaxError];

/** What a replay gets for a pop-up, or for the window that sent a message. */
const OTHER_WINDOW = { closed: false, postMessage() {}, focus() {}, blur() {}, close() {} };

export const METHOD = Symbol('method');

export function isData(value: unknown): boolean {
  return toDataWire(value) !== undefined;
}

function toDataWire(value: unknown): Wire | undefined {
  if (typeof value !== 'object' || value === null) {
    return typeof value === 'function' ? undefined : [typeof value === 'symbol' ? null : value];
  }
  const type = typeName(value);
  if (!DATA_TYPES.test(type) || (type === 'Object' && !isPlainObject(value))) return undefined;
  try {
    return [asRecorded(value)];
  } catch {
    return undefined;
  }
}

export function toWire(value: unknown): Wire {
  const data = toDataWire(value);
  if (data) return data;
  if (typeof value === 'function') return ['method', null];
  const ofRealm = here.realm.toWire?.(value);
  if (ofRealm) return ofRealm;
  const type = typeName(value);
  if (OPAQUE_TYPES.test(type)) return ['opaque', type];
  if (type === 'Promise') return ['promise', null];
  return value instanceof Error ? errorWire('error', value) : ['object', type];
}

export function errorWire(tag: 'error' | 'throws', error: unknown): Wire {
  return [tag, error instanceof Error ? error.name : 'Error', messageOf(error)];
}

export function errorOf([, name, message]: Wire): Error {
  const ErrorClass = ERROR_CLASSES.find((each) => each.name === name);
  return ErrorClass ? new ErrorClass(String(message)) : new DOMException(`${message}`, `${name}`);
}

/** For the answers that need no proxy. */
export function fromWire(wire: Wire): unknown {
  const [first, second] = wire;
  if (wire.length <= 1) return typeof first === 'object' ? asRecorded(first) : first;
  if (first === 'method') return METHOD;

  if (first === 'error') return errorOf(wire);
  if (first === 'throws') throw errorOf(wire);
  if (first === 'opaque' && second === 'Window') return OTHER_WINDOW;
  return here.realm.fromWire?.(wire);
}
