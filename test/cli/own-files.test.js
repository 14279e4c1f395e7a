// No flag deletes or replaces a file that retick did not write for that purpose.
import { existsSync, linkSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import WebSocket from 'ws';
import { concatBytes } from '../../src/format/bytes.ts';
import { chunkSize, PREAMBLE, readChunks } from '../../src/format/container.ts';
import { encodeValue } from '../../src/format/values.ts';
import { ROUTES } from '../../src/upload/protocol.ts';
import { retick, scratch, startRetick, until } from '../support/cli.js';
import { recordTo } from './in-process.js';

const gameWith = (step) =>
  `export default { setup: () => ({ n: 0 }), update(s) { s.n += ${step}; } };`;
const luaWith = (step) =>
  `function setup() return { n = 0 } end function update(s) s.n = s.n + ${step} end`;
const GAME = gameWith(1);
const recordings = (cwd) =>
  readdirSync(cwd)
    .filter((name) => /.\.retick$/.test(name))
    .sort();
const textOf = (cwd, name) => readFileSync(join(cwd, name), 'utf8');

async function recorded(cwd, game, ...flags) {
  const { json, stderr } = await retick(['record', game, '--ticks', 5, '--json', ...flags], {
    cwd,
  });
  return { file: json[0].file, stderr };
}

describe('--keep', () => {
  test.each([
    ['two files', { 'a.js': GAME, 'b.js': gameWith(2) }],
    ['a game and its variant', { 'b.js': GAME, 'a.js': "export { default } from './b.js';" }],
    ['two folders', { 'a/game.js': GAME, 'b/game.js': gameWith(2) }],
    ['Lua', { 'a/main.lua': luaWith(1), 'b/main.lua': luaWith(2) }],
  ])('tells unnamed games apart, and says what it deletes: %s', async (_, files) => {
    const cwd = scratch(files);
    const [a, b] = Object.keys(files).sort();
    const ofA = await recorded(cwd, a);
    const ofB = await recorded(cwd, b, '--keep', 1);
    expect([recordings(cwd), ofB.stderr]).toEqual([[ofA.file, ofB.file].sort(), '']);

    writeFileSync(join(cwd, b), `${files[b]} `);
    const again = await recorded(cwd, `./${b}`, '--keep', 1);
    expect(again.stderr).toBe(`Deleted ${ofB.file} (--keep 1).\n`);
    expect(recordings(cwd)).toEqual([ofA.file, again.file].sort());

    const { output } = startRetick(['play', a, '--no-open', '--port', 0], { cwd });
    expect(await until(() => /Playing (\S+)\. /.exec(output.stderr)?.[1])).toBe(ofA.file);
    expect((await retick(['verify', a, ofA.file], { cwd })).code).toBe(0);
  });

  test('deletes a file with no mark only if it is a recording of the same build', async () => {
    const [ofA, ofB, notes] = [1, 2, 3].map((day) => `game-2020010${day}-000000Z.retick`);
    const cwd = scratch({ 'a.js': GAME, 'b.js': gameWith(2), [notes]: 'my notes' });
    await recordTo(cwd, ofA, { game: 'a.js', ticks: 3 });
    await recordTo(cwd, ofB, { game: 'b.js', ticks: 3 });
    const { file } = await recorded(cwd, 'b.js', '--keep', 1);
    expect(recordings(cwd)).toEqual([ofA, notes, file]);
  });

  test('does the same for what a tab sends', async () => {
    const cwd = scratch({ 'a.js': GAME, 'b.js': gameWith(2) });
    const [ofA, ofB] = [await recorded(cwd, 'a.js'), await recorded(cwd, 'b.js')];
    const bytes = await recordTo(cwd, 'sent', {
      game: 'b.js',
      ticks: 3,
      inputs: { 1: { type: 'blur' } },
    });
    const server = startRetick(['record', 'b.js', '--keep', 1, '--no-open', '--port', 0], { cwd });
    const { host, origin } = new URL(await server.url());
    const tab = new WebSocket(`ws://${host}${ROUTES.upload}?tab=1`, { origin });
    await new Promise((resolve) => tab.on('open', resolve));
    const headerEnd = PREAMBLE.length + chunkSize(readChunks(bytes).next().value);
    const pieces = [bytes.subarray(0, headerEnd), bytes.subarray(headerEnd)];
    for (const message of [
      { type: 'begin', takenOver: false },
      ...pieces.map((piece) => ({ type: 'piece', bytes: concatBytes([piece]) })),
      { type: 'end', outcome: {} },
    ]) {
      tab.send(encodeValue(message));
    }
    tab.close();
    expect((await server.ended).stderr).toContain(`Deleted ${ofB.file} (--keep 1).`);
    expect(recordings(cwd)).toEqual([ofA.file, expect.not.stringContaining(ofB.file)]);
  });
});

describe('a report', () => {
  const PAGE = '<!doctype html>\n<html lang="en"><title>retick: my game</title>';
  const OTHERS = '<?xml version="1.0"?>\n<testsuites name="vitest tests" tests="1"/>';
  const FROM_0_1_0 = {
    'old.html': `<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src &#39;none&#39;">
<title>retick: diverged</title><style></style>`,
    'old.xml': `<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="retick verify" tests="0" failures="0" errors="0" time="0.000">`,
  };

  test.each([
    [['diagnose', 'game.js', 'a.retick', '--html'], 'index.html', PAGE],
    [['check', 'game.js', '--html'], 'notes', 'mine'],
    [['verify', 'game.js', 'a.retick', '--junit'], 'moves.jsonl', '{"tick":1,"type":"blur"}'],
    [['verify', 'game.js', 'a.retick', '--junit'], 'upload1', 'RTICK'],
    [['verify', 'game.js', 'a.retick', '--junit'], 'unit.xml', OTHERS],
  ])('%j does not replace %s, and says so first', async (args, name, contents) => {
    const cwd = scratch({ 'game.js': GAME, [name]: contents });
    await recordTo(cwd, 'a.retick', { ticks: 3 });
    const { code, stdout, stderr } = await retick([...args, name], { cwd });
    expect([code, stdout, textOf(cwd, name)]).toEqual([2, '', contents]);
    expect(stderr).toContain(`${name} exists already, and is not a report`);
  });

  test.each([
    ['diagnose', '--html', 'old.html', '<h1>match'],
    ['verify', '--junit', 'old.xml', 'name="a.retick"'],
  ])(
    '%s %s makes its folder, and replaces an empty file or a report',
    async (command, flag, old, part) => {
      const cwd = scratch({ 'game.js': GAME, empty: '', ...FROM_0_1_0 });
      await recordTo(cwd, 'a.retick', { ticks: 3 });
      for (const name of ['new/report', 'new/report', 'empty', old]) {
        const args = [command, 'game.js', 'a.retick', '--engine', 'node', flag, name];
        expect((await retick(args, { cwd })).code).toBe(0);
        expect(textOf(cwd, name)).toContain(part);
      }
    },
  );
});

describe('--force', () => {
  const FILES = {
    'game.js': `import { step } from './rules.js'; import 'lib';
      export const picture = 'hero.png'; ${gameWith('step')}`,
    'rules.js': 'export const step = 1;',
    'hero.png': 'pixels',
    'node_modules/lib/index.js': 'globalThis.hasLib = true;',
    'site/index.html': '<script src="main.js"></script>',
    'site/main.js': '// main',
  };
  const RECORD = ['record', 'game.js', '--ticks', 1, '-o'];
  const EXPORT = ['export', 'game.js', 'a.retick', '-o'];

  // A hard link is a second name for one file, as Game.js is on a disk that ignores case.
  test.each([
    [RECORD, 'second-name.js'],
    [RECORD, 'rules.js'],
    [RECORD, 'node_modules/lib/index.js'],
    [EXPORT, 'rules.js'],
    [EXPORT, 'hero.png'],
    [['record', 'site', '--no-open', '-o'], 'site/index.html'],
    [['record', 'site/index.html', '--no-open', '-o'], 'site/main.js'],
    [['convert', 'a.retick'], 'second-name.json'],
  ])('%j does not replace %s', async (args, name) => {
    const cwd = scratch(FILES);
    await recordTo(cwd, 'a.retick', { ticks: 3 });
    linkSync(join(cwd, 'game.js'), join(cwd, 'second-name.js'));
    linkSync(join(cwd, 'a.retick'), join(cwd, 'second-name.json'));
    const before = textOf(cwd, name);
    const { code, stderr } = await retick([...args, name, '--force'], { cwd });
    expect([code, textOf(cwd, name)]).toEqual([2, before]);
    expect(stderr).toContain(`${name} is what this command reads`);
  });
});

test('convert writes its own extension or none', async () => {
  const cwd = scratch({ 'game.js': GAME });
  await recordTo(cwd, 'a.retick', { ticks: 3 });
  const { code, stderr } = await retick(['convert', 'a.retick', 'x.gif'], { cwd });
  expect([code, existsSync(join(cwd, 'x.gif'))]).toEqual([2, false]);
  expect(stderr).toContain('Name a .json file');
  await retick(['convert', 'a.retick', 'x'], { cwd });
  expect(JSON.parse(textOf(cwd, 'x')).header.name).toBe('game');
});
