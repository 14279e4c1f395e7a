import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Trial } from '../../dist/diagnose/module/runs/trial.js';
import { Recording } from '../../dist/diagnose/recording.js';
import { debugBuildOf } from '../../dist/node/games/module/debug-build.js';
import { randomInput } from '../../dist/node/scripts/random-input.js';
import { ROOT } from '../support/cli.js';
import { gameAt, gameOf } from './support.js';

/** Records the game as it is, and replays that instrumented, with the log on for some ticks. */
async function replayInstrumented(path, ticks, change = (code) => code) {
  const game = gameAt(path);
  const bundle = await game.bundle();
  const events = [...randomInput(bundle.code, { width: 800, height: 600 }, ticks, 3)];
  const before = (run, now) => {
    for (const { tick, event } of events) if (tick === now) run.input(event);
  };
  const bytes = readFileSync(await game.record(ticks, { before }));
  const debugBuild = debugBuildOf({ ...bundle, code: change(bundle.code) });
  const side = { debugBuild, recording: new Recording(bytes), condition: {} };
  const trial = await Trial.start(side, { traced: true });
  let touched = 0;
  while (!trial.playback.stop) {
    const stop = trial.playback.tick % 40 === 1 && trial.logger.start();
    trial.step();
    trial.step();
    if (stop) touched += stop().accesses.size;
    if (trial.record) trial.playback.check(trial.record);
  }
  expect(touched).toBeGreaterThan(10);
  expect(debugBuild.instrumented.code.split('\n')).toHaveLength(bundle.code.split('\n').length);
  return trial.playback.stop;
}

test.each(['skirmish', 'garden', 'physics'])(
  'instrumenting the %s leaves its hashes unchanged',
  async (name) => {
    expect(await replayInstrumented(join(ROOT, 'examples', name, 'game.ts'), 60)).toMatchObject({
      status: 'match',
      tick: 60,
    });
  },
);

const SYNTAX = `
  enum Side { Left, Right }
  let total = 0, [first, { second = 2, ...rest }] = [1, { third: 3 }] as any;
  class Base { static count = 0; #secret = 1; static #all = []; id = Base.count++; arrow = () => this.#secret++;
    get secret() { return this.#secret; } static has(o) { return #secret in o && Base.#all.length === 0; }
    greet(...words) { return words.length; } }
  class Derived extends Base { constructor(public size = total) { const n = size; super(); this.later = () => n; }
    greet() { return super.greet(1, 2) + new.target?.length; } }
  const adder = (a) => (b) => ({ sum: a + b });
  function* numbers(n) { for (let i = 0; i < n; i++) yield () => i + n; }
  function scopes(seed, fallback = () => seed) {
    const made = [];
    outer: for (const a of [1, 2]) for (let b = 0; b < 3; b++) if (b === 1) continue outer; else made.push(() => a + b);
    try { throw seed; } catch (thrown) { const twice = thrown * 2; made.push(function named() { return named.name + twice + thrown; }); }
    switch (seed % 2) { case 0: let even = seed; made.push(() => even++); }
    var counter = { n: 0, get next() { return seed++; }, reset() { seed = 0; } };
    const Local = class { value = seed; };
    const named = () => hoisted();
    function hoisted() { return seed; }
    return [made.map((each) => each()), counter.next, counter.next, new Local().value, Local.name, named.name, named(), fallback()];
  }
  export default {
    setup: () => ({ seen: [] }),
    update(state, ctx) {
      const none: any = ctx.params.none, table: any = { list: [1, 2], Kind: Derived, tag: (parts, n) => parts[0] + n };
      [first, second] = [second, first + 1];
      ({ total } = { total: total + 1 });
      [table.list[0], table.list[1]] = [table.list[1], table.list[0]];
      table.extra ??= total++;
      delete table.list[5];
      delete none?.field;
      const thing = new table.Kind();
      if (none) while (none) total++; else do total++; while (total % 3);
      for (table.key in rest) table.list.push(table.key);
      state.seen = [
        none?.a.b.c, none?.[first].b(), table.missing?.(), table?.list.length, (total, table).list, typeof total, typeof absent,
        { total, first }, table.tag\`n\${total}\`, thing.arrow(), thing.secret, thing.id, thing.later(), thing.greet(), Base.has(thing),
        Side[Side.Right], adder(total)(2), [...numbers(2)].map((each) => each()), scopes(ctx.tick), 2 ** first, new Set(table.list).size,
        adder.bind(null, 1)()(2), none?.f.bind(1), ({ bind: (n) => n }).bind(4), Object.keys(adder(1)), 'list' in table, table.extra,
        (function () { return typeof this; })(), Object.assign({}, ...[rest], null, (0, { total })), Reflect.set(rest, 'third', 4),
      ];
    },
  };`;

test('instrumenting keeps the meaning of unusual syntax', async () => {
  const { path } = gameOf(SYNTAX);
  expect(await replayInstrumented(path, 5)).toMatchObject({ status: 'match', tick: 5 });
  const planted = (code) => code.replace('thrown * 2', 'thrown * (thrown > 2 ? 3 : 2)');
  expect(await replayInstrumented(path, 5, planted)).toMatchObject({ status: 'diverged', tick: 3 });
});
