import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { concatBytes } from '../../src/format/bytes.ts';
import { encodeChunk } from '../../src/format/container.ts';
import { readInput, readRecording } from '../../src/node/files/read.ts';
import { retick, scratch } from '../support/cli.js';
import { chunksOf, fileOf } from '../support/files.js';
import { need } from '../support/needs.js';
import { recordTo } from './in-process.js';

const GAME = 'export default { setup: () => ({ n: 0 }), update(s) { s.n++; } };';
const MB = 2 ** 20;

/** The zeros take no room on the disk. */
async function folderWithZeros(cut = 0) {
  const cwd = scratch({ 'game.js': GAME });
  const bytes = await recordTo(cwd, 'a.retick', { ticks: 100 });
  truncateSync(join(cwd, 'a.retick'), Math.max(0, bytes.length - cut));
  truncateSync(join(cwd, 'a.retick'), 900 * MB);
  return cwd;
}

test.each([
  [['verify', 'game.js', 'a.retick', '--max-memory', 128]],
  [['inspect', 'a.retick']],
  [['convert', 'a.retick', 'a.json']],
  [['diagnose', 'game.js', 'a.retick']],
  [['export', 'game.js', 'a.retick']],
  [['play', 'game.js', 'a.retick', '--no-open']],
])('%j finds a recording with 900 MB of zeros after it damaged', async (args) => {
  const { code, stdout, stderr } = await retick(args, { cwd: await folderWithZeros() });
  expect([code, stdout + stderr]).toEqual([2, expect.stringContaining('recording is damaged')]);
});

test.each([
  [0, readInput],
  [20, readInput],
  [Infinity, readRecording],
])('zeros are left unread if they begin %d bytes before the end', async (cut, read) => {
  expect(read(join(await folderWithZeros(cut), 'a.retick')).length).toBeLessThan(4 * MB);
});

test('a large file that is sound is read whole', async () => {
  const cwd = scratch({ 'game.js': GAME });
  const [header] = chunksOf(await recordTo(cwd, 'a', { ticks: 1 }));
  const extra = encodeChunk(200, new Uint8Array(3 * MB).fill(7));
  writeFileSync(join(cwd, 'a'), concatBytes([fileOf([header]), extra, extra, extra]));
  expect(readRecording(join(cwd, 'a')).equals(readFileSync(join(cwd, 'a')))).toBe(true);
});

test.each([
  [
    'moves.jsonl',
    '{"tick":1,"type":"text","text":"héllo"}',
    ['game.js', '--script', 'moves.jsonl'],
  ],
  ['retick.json', '{"name":"héllo"}', ['game.lua', '--ticks', 1]],
])('%s in Windows-1252 is refused by name', async (name, text, args) => {
  const cwd = scratch({ 'game.js': GAME, 'game.lua': '', [name]: Buffer.from(text, 'latin1') });
  const { code, stderr } = await retick(['record', ...args], { cwd });
  expect([code, stderr]).toEqual([2, `retick: ${name} is not UTF-8 text. Save it as UTF-8.\n`]);
});

test('every command escapes the control characters in a file name', async (context) => {
  need(context, process.platform !== 'win32', 'file names with control characters');
  const odd = 'a\x1b[31m\n\x9b';
  const cwd = scratch({ [`${odd}.js`]: GAME, [`${odd}.jsonl`]: '' });
  const [game, file] = [`${odd}.js`, `${odd}.retick`];
  for (const args of [
    ['record', game, '--script', `${odd}.jsonl`, '--ticks', 3, '-o', file],
    ['record', game, '--ticks', 3, '-o', file],
    ['verify', game, file, `${odd}.gone`],
    ['inspect', file],
    ['inspect', `${odd}.gone`],
    ['convert', file, `${odd}.json`],
    ['convert', file, `${odd}.gif`],
    ['export', game, file],
    ['play', game, `${odd}.json`],
    ['diagnose', game, file, '--engine', 'node', '--html', `${odd}.htm`],
  ]) {
    const { stdout, stderr } = await retick(args, { cwd });
    expect(stdout + stderr).toContain('a\\u001b[31m\\u000a\\u009b');
    expect(stdout + stderr).not.toMatch(/[^\P{Cc}\n]|31m\n/u);
  }
  const misused = await retick(['verify', game, '--junit', file], { cwd });
  expect(misused.stderr).toContain('a\\u001b[31m');
}, 60_000);
