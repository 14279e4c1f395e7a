// A program can tell retick's errors apart without reading their messages.
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { deserializeError, serializeError } from '../../src/format/error-data.ts';
import { parseStack } from '../../src/format/stack.ts';
import { play, RetickError, readHeader, record, verify } from '../../src/index.ts';
import { bundleGame } from '../../src/node/build/bundle.ts';
import { readInput } from '../../src/node/files/read.ts';
import { serve } from '../../src/node/http/server.ts';
import { openScript } from '../../src/node/scripts/open-script.ts';
import { memorySaves } from '../../src/sources/saves.ts';
import { scratch } from '../support/cli.js';

const game = { name: 'a', setup: (ctx) => ({ ctx }), update() {} };
const start = (fields, options) =>
  record({ ...game, ...fields }, { host: memorySaves(), ...options });
const recorded = async () => (await start()).finish();
const fileOf = (name, text) => join(scratch({ [name]: text }), name);

async function finished() {
  const run = await start();
  run.finish();
  return run;
}

async function listenTwice() {
  const first = await serve({ handle() {} });
  onTestFinished(first.close);
  await serve({ port: Number(new URL(first.url).port), handle() {} });
}

test.each([
  [{ code: 'usage', argument: 'seed' }, () => start({}, { seed: -1 })],
  [{ code: 'invalid-game', member: 'update' }, () => start({ update: 1 })],
  [{ code: 'invalid-call', method: 'step' }, async () => (await finished()).step()],
  [{ code: 'outside-tick', member: 'clock' }, async () => (await start()).state.ctx.clock],
  [{ code: 'unrecordable', path: 'params.f' }, () => start({}, { params: { f() {} } })],
  [{ code: 'state' }, () => start({ setup: () => ({ p: Array(2 ** 31) }) })],
  [{ code: 'limit', limit: 'ticksPerSecond' }, () => start({ ticksPerSecond: 5000 })],
  [{ code: 'damaged' }, () => readHeader(new Uint8Array(20))],
  [
    { code: 'wrong-game', recorded: 'a', present: 'b' },
    async () => play({ ...game, name: 'b' }, await recorded()),
  ],
  [
    { code: 'rejected', rule: 'expect' },
    async () => play(game, await recorded(), { expect: { params: 1 } }),
  ],
  [
    { code: 'build', problems: [{ line: 2, file: expect.stringMatching(/a\.ts$/) }] },
    () => bundleGame(fileOf('a.ts', '\nlet = = 1')),
  ],
  [{ code: 'file', systemCode: 'ENOENT' }, () => readInput(join(scratch(), 'absent'))],
  [{ code: 'syntax', line: 2 }, () => openScript(fileOf('a.jsonl', '\n{'))],
  [{ code: 'port', port: expect.any(Number), systemCode: 'EADDRINUSE' }, listenTwice],
])('an error has %j, also in another process', async (fields, fail) => {
  const error = await (async () => fail())().then(
    () => 'nothing was thrown',
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(RetickError);
  expect(error).toMatchObject({ name: 'RetickError', ...fields });
  expect(deserializeError(structuredClone(serializeError(error)))).toMatchObject(fields);
});

test('a verdict has the code of the error behind it', async () => {
  expect(await verify({ ...game, name: 'b' }, await recorded())).toMatchObject({
    status: 'error',
    code: 'wrong-game',
  });
  expect((await verify(game, await recorded())).code).toBeUndefined();
});

test.each([
  ['V8', 'Error: no\n    at Unit.walk (URL:3:7)\n    at Array.map (<anonymous>)\n    at URL:9:1'],
  ['SpiderMonkey', 'walk@URL:3:7\nsetTimeout handler*@URL:9:1\n'],
  ['JavaScriptCore', 'walk@URL:3:7\nmap@[native code]\nglobal code@URL:9:1'],
])('a stack of %s gives its frames', (_, stack) => {
  for (const file of ['http://127.0.0.1:80/my%20game%20(2)/a.js?v=1', 'retick-game.js']) {
    expect(parseStack(stack.replaceAll('URL', file))).toEqual([
      { file, line: 3, column: 7 },
      { file, line: 9, column: 1 },
    ]);
  }
});
