import { record } from '../../src/index.ts';

/** What `logic` returns when it runs as a game's `setup`. */
export async function inGame(logic, options) {
  let value;
  const setup = (ctx) => {
    value = logic(ctx);
    return {};
  };
  const run = await record({ setup, update() {} }, { seed: 1, ...options });
  run.finish();
  return value;
}

/** A game that works out `logic` on every tick, and has the last value as its result. */
export function gameOf(logic) {
  return {
    setup: () => ({}),
    update(state, ctx) {
      state.value = logic(ctx);
    },
    result: (state) => state.value,
  };
}
