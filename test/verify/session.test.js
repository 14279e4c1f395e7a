// One piece of code drives a replay of any kind of game on any engine.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { RecordingReader } from '../../dist/format/recording-reader.js';
import { openGame } from '../../dist/node/games/open-game.js';
import { toPlainData } from '../../dist/state/tree.js';
import { ROOT, scratch } from '../support/cli.js';
import { needBrowsers } from '../support/needs.js';

const GAMES = {
  module: { path: 'game.js', file: 'finished.retick', source: 'game.js' },
  lua: { path: 'main.lua', file: 'game.retick', source: 'main.lua' },
  page: { path: '.', file: 'game.retick', source: 'game.js', watch: 'state' },
};
const FAULTS = {
  'game.js': (text) => text.replace('Math.random()', '(Math.random() + Math.random())'),
  'main.lua': (text) => text.replace('math.random(', 'math.random() * math.random('),
};

test.for([
  ['module', 'node'],
  ['module', 'chromium'],
  ['lua', 'node'],
  ['page', 'chromium'],
])(
  'a %s game on %s runs to a tick, shows its state and goes on',
  async ([kind, engine], context) => {
    if (engine !== 'node') needBrowsers(context, engine);
    const { path, file, source, watch } = GAMES[kind];
    const folder = scratch();
    cpSync(join(ROOT, 'test/fixtures/v1', kind), folder, { recursive: true });
    const recording = new RecordingReader(readFileSync(join(folder, file)));
    const open = async () => {
      const game = await openGame(join(folder, path), { watch });
      const replayer = await game.startReplayer(engine);
      onTestFinished(() => replayer.close());
      return replayer.open(recording, {});
    };

    const session = await open();
    const ticks = [];
    expect(await session.runTo(5, (tick) => ticks.push(tick))).toBeUndefined();
    const early = toPlainData(await session.state());
    expect([ticks.at(-1), session.changed]).toEqual([5, []]);
    const { lastTick } = recording;
    expect(await session.runTo(lastTick + 10)).toMatchObject({ status: 'match', ticks: lastTick });
    expect(toPlainData(await session.state())).not.toEqual(early);

    const rules = join(folder, source);
    writeFileSync(rules, FAULTS[source](readFileSync(rules, 'utf8')));
    const changed = await open();
    expect(changed.changed).toMatchObject([{ file: source }]);
    expect(await changed.runTo(lastTick)).toMatchObject({ status: 'diverged' });
  },
);
