import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { convertFile } from '../../src/node/inspect/convert.ts';
import { demo, VECTOR_NAMES, vector } from '../dmo/support.js';
import { retick, scratch } from '../support/cli.js';
import { shopRecording } from './support.js';

function folderWith(files) {
  const cwd = scratch(files);
  return {
    cwd,
    read: (name) => readFileSync(join(cwd, name)),
    names: () => readdirSync(cwd).sort(),
    convert: (from, to, options = {}) => convertFile(join(cwd, from), join(cwd, to), options),
  };
}

test.each(VECTOR_NAMES)('%s goes to JSON and back', async (name) => {
  const { bytes, json } = vector(name);
  const { convert, read } = folderWith({ 'a.dmo': bytes });
  await convert('a.dmo', 'a.json');
  const { header, commands, streamOffset, streamBits } = json;
  expect(JSON.parse(read('a.json'))).toEqual({ header, commands, streamOffset, streamBits });
  expect(await convert('a.json', 'b.dmo')).toMatchObject({ bytes: bytes.length, warnings: [] });
  expect(read('b.dmo')).toEqual(read('a.dmo'));
});

test('JSON as an editor on Windows saves it gives the same file, or says what is wrong', async () => {
  const { bytes, text } = vector('v6-typical');
  const { convert, read } = folderWith({
    'A.JSON': `\ufeff\r\n${text.replaceAll('\n', '\r\n\r\n')}`,
    'wide.json': Buffer.from(`\ufeff${text}`, 'utf16le'),
    'ansi.json': Buffer.from(text.replace('向日葵', 'é').replace('🌻', ''), 'latin1'),
    'comma.json': text.replace('"bit": 0,', '"bit": 0,,'),
  });
  await convert('A.JSON', 'A.DMO');
  expect(new Uint8Array(read('A.DMO'))).toEqual(bytes);
  await expect(convert('wide.json', 'b.dmo')).rejects.toThrow('Save the JSON as UTF-8');
  await expect(convert('ansi.json', 'b.dmo')).rejects.toThrow('Save the JSON as UTF-8');
  await expect(convert('comma.json', 'b.dmo')).rejects.toThrow('comma.json: Bad JSON on line 9');
});

test('a recording becomes JSON with all its entries and checks, one way only', async () => {
  const { convert, read } = folderWith({ 'a.retick': await shopRecording() });
  await convert('a.retick', 'a.json');
  const json = JSON.parse(read('a.json'));
  expect(json).toMatchObject({ header: { seed: 42 }, ticks: 600, complete: true, attachments: [] });
  expect(json.entries).toHaveLength(17);
  expect(json.entries[0]).toEqual({ tick: 0, kind: 'storage.get', name: 'coins', value: 'é12' });
  expect(json.entries[1].hex).toBe('ab'.repeat(300));
  expect(json.checks.map(({ tick }) => tick)).toEqual([...Array(601).keys()]);
  expect(json.checks[600].running + json.endState).toMatch(/^[\da-f]{32}$/);
  await expect(convert('a.json', 'a.dmo')).rejects.toThrow('one way only');
});

test('a failed or stopped conversion leaves nothing, and spares the file it would replace', async () => {
  const long = demo([{ tick: 300_000, op: 'sync', data: '00112233' }]);
  const { convert, read, names } = folderWith({
    'long.dmo': long,
    'cut.dmo': long.subarray(0, -2),
    'old.json': 'old',
  });
  await expect(convert('cut.dmo', 'new.json')).rejects.toThrow('cut short');
  await expect(convert('cut.dmo', 'old.json', { force: true })).rejects.toThrow('cut short');
  const stop = new AbortController();
  const stopped = convert('long.dmo', 'new.json', { signal: stop.signal });
  setImmediate(() => stop.abort());
  await expect(stopped).rejects.toThrow('Nothing was written');
  expect([names(), `${read('old.json')}`]).toEqual([['cut.dmo', 'long.dmo', 'old.json'], 'old']);
});

test('an output that is misnamed, the input, a folder, or made meanwhile is refused', async () => {
  const { bytes } = vector('v3-basic');
  const { convert, read, cwd } = folderWith({ 'a.dmo': bytes, demo: bytes, 'dir/x': '' });
  await expect(convert('demo', 'demo', { force: true })).rejects.toThrow('this command reads');
  expect(new Uint8Array(read('demo'))).toEqual(bytes);
  await expect(convert('a.dmo', 'a.dmo', { force: true })).rejects.toThrow('JSON only');
  await expect(convert('a.dmo', 'a.retick')).rejects.toThrow('record --script');
  await expect(convert('a.dmo', 'dir', { force: true })).rejects.toThrow('not an ordinary file');
  await expect(convert('a.dmo', 'dir/x/a.json')).rejects.toThrow('Cannot write');
  const racing = convert('a.dmo', 'a.json');
  writeFileSync(join(cwd, 'a.json'), 'mine');
  await expect(racing).rejects.toThrow('exists already');
  expect(`${read('a.json')}`).toBe('mine');
});

test('the command replaces a file only with --force', async () => {
  const { cwd, read } = folderWith({ 'a.dmo': vector('v3-basic').bytes, 'a.json': 'old' });
  const refused = await retick(['convert', 'a.dmo', 'a.json'], { cwd });
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('--force') });
  expect(`${read('a.json')}`).toBe('old');
  const { code, json } = await retick(['convert', 'a.dmo', 'a.json', '--force', '--json'], { cwd });
  expect([code, json]).toEqual([
    0,
    [{ file: 'a.json', bytes: read('a.json').length, warnings: [] }],
  ]);
  expect(JSON.parse(read('a.json')).header.seed).toBe(333);
});
