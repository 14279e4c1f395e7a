// What retick does on other platforms, as far as it can be shown on this one.
import { readdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { shellWord } from '../../src/cli/output/shell-word.ts';
import { writeAtomically } from '../../src/node/files/atomic-write.ts';
import { Pool } from '../../src/node/verify/pool/pool.ts';
import { scratch } from '../support/cli.js';

vi.mock('node:fs', async (original) => {
  const fs = await original();
  return { ...fs, renameSync: vi.fn(fs.renameSync) };
});

function pretend(platform) {
  const real = Object.getOwnPropertyDescriptor(process, 'platform');
  Object.defineProperty(process, 'platform', { ...real, value: platform });
  onTestFinished(() => void Object.defineProperty(process, 'platform', real));
}

function failRename(code) {
  renameSync.mockImplementationOnce(() => {
    throw Object.assign(new Error(code), { code });
  });
}

test('on Windows, a file that a scanner holds for a moment is replaced all the same', () => {
  const folder = scratch({ save: 'old' });
  const path = join(folder, 'save');
  pretend('win32');
  failRename('ENOSPC');
  expect(() => writeAtomically(path, 'new')).toThrow('ENOSPC');
  expect(readFileSync(path, 'utf8')).toBe('old');
  for (const code of ['EPERM', 'EBUSY']) failRename(code);
  writeAtomically(path, 'new');
  expect([readFileSync(path, 'utf8'), readdirSync(folder)]).toEqual(['new', ['save']]);
});

test.for([
  [String.raw`C:\games\a.retick`, String.raw`C:\games\a.retick`],
  ["Ann's game & more.js", `"Ann's game & more.js"`],
  ['{"level":2}', '"{""level"":2}"'],
  ['my game\\', '"my game\\\\"'],
  ['$(calc).retick', String.raw`"\u0024(calc).retick"`],
  ['%PATH% 5%', String.raw`"\u0025PATH\u0025 5%"`],
])('on Windows, %s is one argument and no command', ([word, shown]) => {
  pretend('win32');
  expect(shellWord(word)).toBe(shown);
});

test('Safari gets one file at a time, whatever --jobs says', () => {
  const capacityOf = (engine) => new Pool({ jobs: 4 }, engine).capacity;
  pretend('darwin');
  expect([capacityOf('webkit'), capacityOf('chromium')]).toEqual([1, 4]);
});
