// A module game builds under the commands as it would under Vite.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bundleGame } from '../../src/node/build/bundle.ts';
import { bundleFor, loaderFor } from '../../src/node/build/load-bundle.ts';
import { recordTicks } from '../support/runs.js';
import { viteProject } from './support.js';

const referring = (compilerOptions) => ({
  'tsconfig.json':
    '{ "files": [], /* as in the templates */ "references": [{ "path": "./tsconfig.node.json" }, { "path": "./tsconfig.app.json" }] }',
  'tsconfig.node.json': '{ "include": ["vite.config.ts"] }',
  'tsconfig.app.json': JSON.stringify({ compilerOptions, include: ['src'] }),
});
const FIELDS =
  'class Base { hp = 5 } class Orc extends Base { hp: number } const value = new Orc().hp ?? "none";';
const EMPTY_MODULE = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0);

async function bundleOf(code, files) {
  const game = `${code}\nexport default { setup: () => ({ value }), update() {}, result: (state) => state.value };`;
  return bundleGame(join(viteProject({ 'src/game.ts': game, ...files }), 'src/game.ts'));
}

const resultOf = async (bundle) => (await recordTicks(loaderFor(bundle), 1)).run.result();

test.each([
  [
    'paths, by reference',
    "import { value } from '@/a';",
    { ...referring({ paths: { '@/*': ['./src/*'] } }), 'src/a.ts': 'export const value = 1;' },
    1,
  ],
  ['class fields, by reference', FIELDS, referring({ useDefineForClassFields: false }), 5],
  ['a public file', "import value from '/logo.svg';", { 'public/logo.svg': '<svg/>' }, '/logo.svg'],
  ['a path from the root', "import value from '/src/a.json';", { 'src/a.json': '3' }, 3],
  [
    '?inline',
    "import value from './a.css?inline';",
    { 'src/a.css': 'a{color:red}' },
    'a{color:red}',
  ],
  [
    '?url&no-inline',
    "import value from './a.json?url&no-inline';",
    { 'src/a.json': '{}' },
    expect.stringMatching(/^data:/),
  ],
  [
    '?init',
    "import init from './a.wasm?init'; const value = String(await init());",
    { 'src/a.wasm': EMPTY_MODULE },
    '[object WebAssembly.Instance]',
  ],
  [
    "an alias of Vite's config",
    "import { value } from '~/a';",
    {
      'src/a.ts': 'export const value = 2;',
      'vite.config.js':
        "export default { resolve: { alias: { '~': import.meta.dirname + '/src' } } };",
    },
    2,
  ],
])('%s', async (_, code, files, value) => {
  expect(await resultOf(await bundleOf(code, files))).toEqual(value);
});

test('a file of format version 1 gets the class fields that it was recorded with', async () => {
  const bundle = await bundleOf(FIELDS, referring({ useDefineForClassFields: false }));
  expect(await resultOf(bundleFor(bundle, { formatVersion: 1 }))).toBe('none');
  expect(await resultOf(bundleFor(bundle, { formatVersion: 2 }))).toBe(5);
});
