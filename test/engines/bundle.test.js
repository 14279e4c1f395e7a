import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readHeader, verify } from '../../src/index.ts';
import { bundleGame } from '../../src/node/build/bundle.ts';
import { loaderFor } from '../../src/node/build/load-bundle.ts';
import { scratch } from '../support/cli.js';
import { recordTicks } from '../support/runs.js';

async function loaderOf(files) {
  return loaderFor(await bundleGame(join(scratch(files), 'game.js')));
}

const OLD_LIBRARY = {
  'node_modules/old/index.js': `(function () {
    var root = this;
    exports.sum = function (list) {
      for (oldIndex = 0, total = 0; oldIndex < list.length; oldIndex++) total += list[oldIndex];
      return [total, root === globalThis, arguments.callee === exports.sum];
    };
    var total;
    exports.isStrict = require('./strict.js');
  })();`,
  'node_modules/old/strict.js': "'use strict'; module.exports = function () { return !this; }();",
};

test('CommonJS runs in the mode that it asks for', async () => {
  onTestFinished(() => delete globalThis.oldIndex);
  const loader = await loaderOf({
    ...OLD_LIBRARY,
    'game.js': `import old from 'old';
      export default { setup: () => [...old.sum([1, 2 ** 3]), old.isStrict], update() {} };`,
  });
  expect((await recordTicks(loader, 1)).run.state).toEqual([9, true, true, true]);
});

test.each([
  ['alone', ''],
  ['beside CommonJS', "import 'old';"],
])('ES modules %s are strict, may await, and keep their names and lines', async (_, imports) => {
  const loader = await loaderOf({
    ...OLD_LIBRARY,
    'game.js': "export { default } from './règles 100%.js';",
    'règles 100%.js': `${imports}
      const rules = Object.freeze(await { speed: 1 });
      export default {
        setup: () => ({}),
        update() { rules.speed = 2; },
      };`,
  });
  const { bytes } = await recordTicks({ setup: () => ({}), update() {} }, 1);
  expect(await verify(loader, bytes)).toMatchObject({
    status: 'diverged',
    message: expect.stringContaining('read only'),
    at: { file: expect.stringMatching(/règles 100%\.js$/), line: 5 },
  });
});

test('each module finds the files that lie beside it', async () => {
  const read = (path) => `readFileSync(${path}, 'utf8')`;
  const modern = `import { readFileSync } from 'node:fs';
    export const data = () => [
      ${read("new URL('./data.txt', import.meta.url)")},
      ${read("import.meta.dirname + '/data.txt'")},
    ];`;
  const loader = await loaderOf({
    'data.txt': 'top',
    'top.js': modern,
    'lévels #1/data.txt': 'levels',
    'lévels #1/index.js': modern,
    'late/data.txt': 'late',
    'late/index.js': modern,
    'node_modules/old/data.txt': 'old',
    'node_modules/old/index.js': `module.exports = require('fs').${read("__dirname + '/data.txt'")};`,
    'game.js': `import old from 'old';
      import * as levels from './lévels #1/index.js';
      import * as top from './top.js';
      export default {
        load: async () => [top, levels, await import('./late/index.js')].map(({ data }) => data()),
        setup: (ctx, assets) => [...assets.flat(), old],
        update() {},
      };`,
  });
  expect((await recordTicks(loader, 1)).run.state.join()).toBe(
    'top,top,levels,levels,late,late,old',
  );
});

test("Vite's suffixes give a file's text or its URL, and the file is fingerprinted", async () => {
  const loader = await loaderOf({
    'a.json': '[1]',
    'b.json': '[2]',
    'game.js': `import text from './a.json?raw';
      import url from './b.json?url';
      export default {
        load: async () => (await fetch(url)).json(),
        setup: (ctx, fetched) => [text, fetched],
        update() {},
      };`,
  });
  const { run, bytes } = await recordTicks(loader, 1);
  expect(run.state).toEqual(['[1]', [2]]);
  expect(Object.keys(readHeader(bytes).files)).toEqual(['a.json', 'b.json', 'game.js']);
});

test('imported text is the same from a Windows checkout', async () => {
  const source = `import csv from './a.csv';
    import raw from './a.map?raw';
    export default { setup: () => [csv, raw], update() {} };`;
  const windows = '\ufeffa\r\nb\r\n';
  const loader = await loaderOf({ 'game.js': source, 'a.csv': windows, 'a.map': windows });
  expect((await recordTicks(loader, 1)).run.state).toEqual(['a\nb\n', 'a\nb\n']);
});

test('an entry point that retick lacks is refused at the line that imports it', async () => {
  await expect(loaderOf({ 'game.js': "import 'retick/lau';" })).rejects.toThrow(
    /game\.js:1:8: Could not resolve "retick\/lau"\n {4}import 'retick\/lau';$/,
  );
});
