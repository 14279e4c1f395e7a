import { buttonsOf } from '../../examples/garden/buttons.ts';
import { middleOf } from '../../examples/garden/layout.ts';
import { garden } from './harness.js';

export const FINGER = { pointerType: 'touch', pointerId: 0, button: 0 };

export function send(run, ...events) {
  for (const event of events) run.input(event);
  run.step();
}

export function click(run, { x, y }, more = {}) {
  const at = { x, y, button: 0, ...more };
  send(run, { type: 'pointerdown', ...at }, { type: 'pointerup', ...at });
}

export function type(run, ...codes) {
  for (const code of codes) {
    send(run, { type: 'keydown', code, key: '' }, { type: 'keyup', code, key: '' });
  }
}

/** The middle of the button whose action has these fields. */
export function button(run, action) {
  const matches = (each) => Object.entries(action).every(([key, is]) => each.action[key] === is);
  return middleOf(buttonsOf(run.state).find(matches).box);
}

export function waitUntil(run, tick) {
  while (run.tick < tick) run.step();
}

/** The garden with some members replaced: `change` gets the real game and returns them. */
export function altered(change) {
  return async () => {
    const { default: game } = await garden();
    return { ...game, ...change(game) };
  };
}

/** Storage in memory that lists what is written to it. */
export function watchedStorage(initial = {}) {
  const stored = new Map(Object.entries(initial));
  const writes = [];
  return {
    writes,
    get: (key) => stored.get(key),
    keys: () => stored.keys(),
    remove: (key) => stored.delete(key),
    set(key, value) {
      writes.push(key);
      stored.set(key, value);
    },
  };
}
