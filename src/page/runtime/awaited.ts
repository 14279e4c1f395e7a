import { channelFor } from './channel.ts';
import { runtime, type Wire } from './runtime.ts';
import { type Callback, cancel, enqueue, makeCallback } from './tasks.ts';
import { errorOf, errorWire } from './wire.ts';

type Options<Value> = {
  /** What a timeout or a failure names. */
  name?: string;
  /** For a replay in which the real thing fails, though it did not when recorded. */
  otherwise?(): Value;
};

const FULFILLED: Wire = [true];

/**
 * For a result that cannot be stored, such as a compiled module. A replay waits for its own, and
 * hands it over at the recorded place. Whether it failed is journaled.
 */
export function awaitedAsTask<Value>(
  type: string,
  real: Promise<Value>,
  { name = type, otherwise }: Options<Value> = {},
): Promise<Value> {
  return new Promise((resolve, reject) => {
    let outcome: { value: Value } | { error: unknown };
    const run = (): void => {
      cancel(callback);
      const recorded = channelFor('load', type, FULFILLED).read(() =>
        'error' in outcome ? errorWire('error', outcome.error) : FULFILLED,
      );
      if (recorded?.[0] !== true) {
        reject('error' in outcome ? outcome.error : errorOf(recorded ?? []));
      } else if ('value' in outcome) resolve(outcome.value);
      else if (otherwise) resolve(otherwise());
      else runtime.session.lack(name);
    };
    const done = real.then(
      (value) => (outcome = { value }),
      (error) => (outcome = { error }),
    );
    const callback: Callback = makeCallback('promise', type, run, () => ({ name, done }));
    if (runtime.session.live) done.then(() => enqueue(callback));
  });
}
