// Catches a game that returns a promise, or a new state, where retick would drop it unnoticed.

import { RetickError } from '../format/errors.ts';
import { isPlainObject } from '../format/values.ts';

/** A reducer would record and match, and never move. A short arrow function may return any part. */
export function checkReturnedByUpdate(
  returned: unknown,
  state: unknown,
  warn: ((message: string) => void) | undefined,
): void {
  if (typeof returned !== 'object' || returned === null || returned === state) return;
  refuseAsync('update', returned);
  if (Object(state) !== state) return;
  const fields = Object.values(Object.getOwnPropertyDescriptors(state));
  if (fields.some(({ value }) => value === returned)) return;
  const keys = isPlainObject(state) ? Object.keys(state) : [];
  if (keys.length > 0 && keys.every((key) => key in returned)) {
    const message =
      'update() returned a new state, but must change the one that it is given, ' +
      'as Object.assign(state, next) does.';
    throw new RetickError('invalid-game', message, { member: 'update' });
  }
  if (isPlainObject(state) || Object.getPrototypeOf(returned) !== Object.getPrototypeOf(state))
    return;
  warn?.(
    'update() returned what looks like a new state, and retick does not use that. ' +
      'Keep it in a field of the state, as in state.current = next(state.current).',
  );
}

export function refuseAsync<Result>(name: string, result: Result): Result {
  if (!(result instanceof Promise)) return result;
  // Whatever it goes on to do fails too, and this error already says why.
  result.catch(() => {});
  throw new RetickError(
    'invalid-game',
    `${name}() must be synchronous. Load assets in load(), and wait for things with ctx.task().`,
    { member: name },
  );
}
