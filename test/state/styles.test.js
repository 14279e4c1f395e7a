import { readFileSync } from 'node:fs';
import { transformSync } from 'esbuild';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { play, verify } from '../../dist/index.js';
import { gameOf } from '../diagnose/support.js';
import { retick } from '../support/cli.js';
import { needBrowsers } from '../support/needs.js';
import { gameSource, HOLDER_COUNT, LATE, SEEN, UNSEEN } from './styles.js';

const TICKS = 130;

/** Compiles and records a game. `replay(local, source)` verifies that, with other code if given. */
async function recorded(source) {
  const game = gameOf(source, 'game.js');
  const warnings = [];
  const file = await game.record(TICKS, { onWarning: (text) => warnings.push(text) });
  const bytes = readFileSync(file);
  const replay = async (local, other) =>
    verify(await (other ? gameOf(other, 'game.js') : game).loader(), bytes, { local });
  return { game, file, bytes, warnings, replay };
}

const MATCH = { status: 'match', ticks: TICKS, result: expect.arrayContaining([TICKS]) };

test.each(Object.entries(SEEN))('a change to %s is caught in its tick', async (_, style) => {
  const { warnings, replay } = await recorded(gameSource([style]));
  expect(warnings).toEqual([]);
  expect(await replay()).toMatchObject(MATCH);
  expect(await replay({ part: 0, tick: 70 })).toMatchObject({ status: 'diverged', tick: 70 });
});

test.each(Object.entries(LATE))(
  '%s that comes late is found, and then followed',
  async (_, style) => {
    const { replay } = await recorded(gameSource([style]));
    expect(await replay()).toMatchObject(MATCH);
    expect(await replay({ part: 0, tick: 70 })).toMatchObject({ status: 'diverged', tick: 120 });
    expect(await replay({ part: 0, tick: 125 })).toMatchObject({ status: 'diverged', tick: 125 });
  },
);

test.each(Object.entries(UNSEEN))('%s is named once, and the result tells', async (_, style) => {
  const { warnings, replay } = await recorded(gameSource([style]));
  expect(warnings).toEqual([expect.stringMatching(/^state\.parts\[0].* To fix it, /)]);
  expect(await replay()).toMatchObject({ ...MATCH, findings: [{ message: warnings[0] }] });
  expect(await replay({ part: 0, tick: 70 })).toMatchObject({
    status: 'diverged',
    message: expect.stringContaining('The result is'),
  });
});

test.each(Object.entries({ ...SEEN, ...UNSEEN }))(
  'a seek with %s lands right',
  async (_, style) => {
    const { game, bytes } = await recorded(gameSource([style]));
    const replay = await play(await game.loader(), bytes);
    await replay.seek(50);
    const first = replay.hash();
    await replay.seek(TICKS - 1);
    await replay.seek(50);
    expect(replay.hash()).toBe(first);
    await replay.seek(TICKS);
    expect(replay.verdict).toMatchObject(MATCH);
  },
);

test('a replay that sees less than the recorder says so, and one that sees more matches', async () => {
  const { game, bytes } = await recorded(gameSource([SEEN['#private fields'], SEEN['a class']]));
  const uncompiled = await import(game.path);
  const findings = [{ message: expect.stringContaining('Its checks take in #private fields') }];
  expect(await verify(uncompiled.default, bytes)).toMatchObject({ ...MATCH, findings });
  const local = { part: 1, tick: 70 };
  expect(await verify(uncompiled.default, bytes, { local })).toMatchObject({ status: 'diverged' });

  const plain = readFileSync(
    await game.record(TICKS, { game: uncompiled.default, onWarning() {} }),
  );
  expect(await verify(await game.loader(), plain)).toMatchObject(MATCH);
  expect(await verify(await game.loader(), plain, { local })).toMatchObject({ tick: 70 });
});

const minified = (source) => transformSync(source, { minify: true, format: 'esm' }).code;
const edited = (source) =>
  `class Unused { #n = 0; get n() { return this.#n } }
  export const extras = [new Unused(), Symbol('held'), () => 1];
  ${source.replaceAll('step(s, hit, tick) {', 'step(s, hit, tick) { /* edited */ void 0;')}`;

test('in any mix of styles, a change is caught in its tick, and other builds match', async () => {
  const part = fc.tuple(fc.constantFrom(...Object.values(SEEN)), fc.nat(HOLDER_COUNT - 1));
  const mixes = fc.array(part, { minLength: 2, maxLength: 8 });
  await fc.assert(
    fc.asyncProperty(
      mixes,
      fc.nat(),
      fc.integer({ min: 6, max: TICKS }),
      async (mix, which, tick) => {
        const source = gameSource(
          mix.map(([style]) => style),
          mix.map(([, holder]) => holder),
        );
        const { replay } = await recorded(source);
        const local = { part: which % mix.length, tick };
        for (const other of [undefined, minified(source), edited(source)]) {
          expect(await replay({}, other)).toMatchObject(MATCH);
          expect(await replay(local, other)).toMatchObject({ status: 'diverged', tick });
        }
      },
    ),
    { seed: 14, numRuns: 25 },
  );
});

test('all styles at once match on other engines, where a change is caught too', async (context) => {
  needBrowsers(context, 'chromium', 'firefox', 'webkit');
  const styles = [SEEN, LATE, UNSEEN].flatMap(Object.values);
  const { game, file } = await recorded(
    gameSource(
      styles,
      styles.map((_, i) => i % HOLDER_COUNT),
    ),
  );
  const args = ['verify', game.path, file, '--json', '--engine', 'chromium,firefox,webkit'];
  expect((await retick(args)).json).toMatchObject(Array(3).fill({ status: 'match', ticks: TICKS }));
  const changed = await retick([...args, '--local', '{"part":0,"tick":70}']);
  expect(changed.json).toMatchObject(Array(3).fill({ status: 'diverged', tick: 70 }));
});
