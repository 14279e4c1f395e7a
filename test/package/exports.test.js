import { expect, test } from 'vitest';

const LIBRARY = [
  'RetickError',
  'attachInput',
  'createVerifier',
  'defineGame',
  'play',
  'readHeader',
  'record',
  'rerun',
  'verify',
];

// Whatever is exported is permanent, so a change to these lists should be a decision.
test.each([
  ['index', LIBRARY],
  ['node/library', LIBRARY],
  ['lua/index', ['luaGame']],
  ['dmo', ['DmoReader', 'MTRand', 'readDmo', 'writeDmo']],
  ['node/vite/plugin', ['default', 'retick']],
  ['node/runners/vitest', ['testRecordings']],
  ['node/runners/playwright', ['expect', 'test']],
])('%s exports what it promises and no more', async (entry, names) => {
  const exported = await import(new URL(`../../dist/${entry}.js`, import.meta.url));
  expect(Object.keys(exported).sort()).toEqual(names);
});
