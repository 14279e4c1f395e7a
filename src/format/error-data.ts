// How whatever was thrown crosses to another process, or from a browser to Node.
import { isRetickError, messageOf } from './errors.ts';

const MAX_TEXT = 20_000;

export type ErrorData = {
  /** Empty if what was thrown is no Error. */
  name: string;
  message: string;
  stack: string;
  /** A `RetickError`'s code and fields, or where a Lua error says that it is. */
  fields: object;
};

export function serializeError(error: unknown): ErrorData {
  const { name, stack, place } = Object(error);
  const own = place ? { place: { file: String(place.file), line: Number(place.line) } } : {};
  return {
    // An error from another frame is no instance of this one's class.
    name:
      error instanceof Error || typeof stack === 'string' || place ? String(name ?? 'Error') : '',
    message: messageOf(error).slice(0, MAX_TEXT),
    stack: String(stack).slice(0, MAX_TEXT),
    fields: isRetickError(error) ? { ...error } : own,
  };
}

export function deserializeError({ name, message, stack, fields }: ErrorData): unknown {
  return name === '' ? message : Object.assign(new Error(message), fields, { name, stack });
}
