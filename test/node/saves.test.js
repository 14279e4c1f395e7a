import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderSaves } from '../../src/node/files/folder-saves.ts';
import { scratch } from '../support/cli.js';

test('saves last from one run to the next, under any key', () => {
  const folder = join(scratch(), 'saves');
  const keys = ['best', 'Best', '../up', '__proto__'];
  for (const key of keys) folderSaves(folder).storage.set(key, `for ${key}`);
  folderSaves(folder).files.write('slots/1.bin', Uint8Array.of(7));
  const { storage, files } = folderSaves(folder);
  expect(keys.map(storage.get)).toEqual(keys.map((key) => `for ${key}`));
  expect([...files.read('slots/1.bin')]).toEqual([7]);
  expect([files.exists('slots/1.bin'), files.exists('slots'), files.read('no')]).toEqual([
    true,
    false,
    null,
  ]);
});

test('a file name cannot leave the folder', () => {
  const { files } = folderSaves(scratch({ 'storage.json': '{}' }));
  for (const name of ['../storage.json', '/absolute', '']) {
    expect(() => files.read(name)).toThrow("inside the game's saves");
  }
});

test('a storage file edited by hand is read, or if it is broken, left as it is', () => {
  const edited = scratch({ 'storage.json': '\ufeff{\r\n"best": "9"\r\n}\r\n' });
  expect(folderSaves(edited).storage.get('best')).toBe('9');
  const broken = scratch({ 'storage.json': '{"best": "9",' });
  expect(() => folderSaves(broken).storage.set('a', 'b')).toThrow('must be a JSON object');
  expect(readFileSync(join(broken, 'storage.json'), 'utf8')).toBe('{"best": "9",');
});
