import { spawnSync } from 'node:child_process';
import { appendFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { folderSaves } from '../../src/node/files/folder-saves.ts';
import { mergeStorageLogs } from '../../src/node/files/storage-file.ts';
import { record } from '../../src/node/library.ts';
import { retick, scratch } from '../support/cli.js';

const traffic = vi.hoisted(() => ({ bytes: 0 }));
vi.mock('node:fs', async (original) => {
  const fs = await original();
  const counting =
    (name, sizeOf) =>
    (...args) => {
      const result = fs[name](...args);
      traffic.bytes += sizeOf(result, args);
      return result;
    };
  return {
    ...fs,
    readSync: counting('readSync', (size) => size),
    readFileSync: counting('readFileSync', (data) => data.length),
    writeFileSync: counting('writeFileSync', (_, [, data]) => data.length),
    appendFileSync: counting('appendFileSync', (_, [, data]) => data.length),
  };
});

const VALUE = 'x'.repeat(200);
const keysTo = (count) => Array.from({ length: count }, (_, i) => `chunk${i}`);
const storedIn = (folder) => JSON.parse(readFileSync(join(folder, 'storage.json'), 'utf8'));

test.each([1, 200])('two recorders at once lose no key, with values of %d bytes', async (size) => {
  const cwd = scratch({
    'game.js': `export default {
      setup: () => ({}),
      update(_, ctx) { ctx.storage.set(ctx.params.p + ctx.tick, 'v'.repeat(${size})); },
    };`,
  });
  const recordAs = (p) =>
    retick(['record', 'game.js', '--ticks', 400, '--params', JSON.stringify({ p })], { cwd });
  const runs = await Promise.all(['a', 'b'].map(recordAs));
  const folder = join(cwd, '.retick/game');
  expect(runs.map(({ code }) => code)).toEqual([0, 0]);
  expect(Object.keys(storedIn(folder))).toHaveLength(800);
  expect(readdirSync(folder)).toEqual(['storage.json']);
});

test('ten times the keys cost about ten times the bytes, to add, change, read and remove', () => {
  const costOf = (count) => {
    const { storage } = folderSaves(scratch());
    traffic.bytes = 0;
    for (const value of [VALUE, `${VALUE}!`])
      for (const key of keysTo(count)) storage.set(key, value);
    for (const key of keysTo(count)) expect(storage.get(key)).toBe(`${VALUE}!`);
    for (const key of keysTo(count)) storage.remove(key);
    mergeStorageLogs();
    return traffic.bytes;
  };
  expect(costOf(2000) / costOf(200)).toBeLessThan(12);
});

test.each(['finish', 'dispose'])(
  'storage.json is whole and readable after run.%s()',
  async (end) => {
    const cwd = scratch();
    const before = process.cwd();
    process.chdir(cwd);
    onTestFinished(() => process.chdir(before));
    const run = await record({
      setup: () => ({}),
      update: (_, ctx) => ctx.storage.set(`chunk${ctx.tick - 1}`, VALUE),
    });
    while (run.tick < 100) run.step();
    run[end]();
    const expected = Object.fromEntries(keysTo(100).map((key) => [key, VALUE]));
    expect(readFileSync('.retick/game/storage.json', 'utf8')).toBe(
      `${JSON.stringify(expected, null, 2)}\n`,
    );
  },
);

test('each user of a large file sees what the other has changed', () => {
  const folder = scratch();
  const [a, b] = [0, 1].map(() => folderSaves(folder).storage);
  for (const [i, key] of keysTo(300).entries()) {
    const [writer, reader] = i % 3 ? [a, b] : [b, a];
    writer.set(key, VALUE);
    expect(reader.get(key)).toBe(VALUE);
  }
  a.remove('chunk0');
  expect(b.keys()).toEqual(keysTo(300).slice(1));
  rmSync(join(folder, 'storage.json'));
  expect(b.keys()).toEqual([]);
});

test('saves survive a kill, also one that leaves half a line and the lock', async () => {
  const cwd = scratch({
    'game.js': `export default { setup(ctx) {
      for (let i = 0; i < 100; i++) ctx.storage.set('chunk' + i, '${VALUE}');
      process.kill(process.pid, 'SIGKILL');
    }, update() {} };`,
  });
  await retick(['record', 'game.js', '--ticks', 1, '--saves', 'saves'], { cwd });
  const folder = join(cwd, 'saves');
  appendFileSync(join(folder, 'storage.json.log'), '["half","of a val');
  const { pid } = spawnSync(process.execPath, ['--version']);
  writeFileSync(join(folder, 'storage.json.lock'), `${pid}\n0\n${hostname()}\n`);
  folderSaves(folder).storage.set('next', 'run');
  mergeStorageLogs();
  expect(Object.keys(storedIn(folder))).toEqual([...keysTo(100), 'next']);
  expect(readdirSync(folder)).toEqual(['storage.json']);
});

test('a storage.json in Windows-1252 is refused, and left as it is', () => {
  const bytes = Buffer.from('{"name":"héllo"}', 'latin1');
  const folder = scratch({ 'storage.json': bytes });
  expect(() => folderSaves(folder).storage.set('a', 'b')).toThrow('storage.json is not UTF-8');
  expect(readFileSync(join(folder, 'storage.json'))).toEqual(bytes);
});
