import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createVerifier } from '../../dist/node/library.js';
import { projectWith, scratch, until } from '../support/cli.js';
import { descendantsOf, PROBE, probeFolder, survivorsOf } from './support.js';

function open(options, game = PROBE) {
  const verifier = createVerifier(game, options);
  onTestFinished(() => verifier.close());
  return verifier;
}

/** After the recordings are made, since the probe misbehaves in any process that has this. */
function enableFaults() {
  vi.stubEnv('FAULTS', '1');
  onTestFinished(() => void vi.unstubAllEnvs());
}

test('any bytes get a verdict, and a file that hangs holds up no other for good', async () => {
  const { files, results } = await probeFolder({ spin: { fault: 'spin' }, good: {} });
  enableFaults();
  const verifier = await open({ jobs: 1, timeout: 1 });
  const uploads = [files.spin, files.good, new Uint8Array(0), Buffer.from('junk'), undefined];
  expect(await Promise.all(uploads.map((bytes) => verifier.verify(bytes)))).toMatchObject([
    { status: 'rejected', code: 'limit', tick: 5 },
    { status: 'match', result: results.good },
    { status: 'error', code: 'damaged' },
    { status: 'error', code: 'damaged' },
    { status: 'error', code: 'usage' },
  ]);
});

test("a file's options go over the verifier's, and take none of the others away", async () => {
  const { files } = await probeFolder({ easy: { level: 1 }, hard: { level: 2 } });
  const expected = { params: { level: 1 } };
  const verifier = open({ jobs: 1, timeout: Infinity, expect: expected, maxTicks: 19 });
  expected.params.level = 2;
  const verdicts = await Promise.all([
    verifier.verify(files.easy, { maxTicks: 20, expect: { seed: 1 } }),
    verifier.verify(files.easy, { maxTicks: 20, expect: { seed: 2 } }),
    verifier.verify(files.hard, { maxTicks: 20, expect: { seed: 2 } }),
    verifier.verify(files.easy, { maxTicks: undefined }),
    verifier.verify(files.easy, { maxTicks: 20, local: { bonus: 1 } }),
  ]);
  expect(verdicts.map(({ status, message }) => (status === 'rejected' ? message : status))).toEqual(
    [
      'match',
      'Its seed is 1, but 2 was expected.',
      'Its params is {level: 2}, but {level: 1} was expected.',
      'It has 20 ticks, and at most 19 are allowed.',
      'diverged',
    ],
  );
});

test('a full queue refuses a file, and closing settles the rest and ends the processes', async () => {
  const { files } = await probeFolder({ spin: { fault: 'spin' }, good: {} });
  enableFaults();
  const verifier = open({ jobs: 1, maxQueue: 1 });
  await verifier.verify(files.good);
  const settled = [];
  for (const bytes of [files.spin, files.good]) {
    void verifier.verify(bytes).then((verdict) => settled.push(verdict));
  }
  await expect(verifier.verify(files.good)).rejects.toMatchObject({
    name: 'RetickError',
    code: 'limit',
    limit: 'maxQueue',
  });
  const before = survivorsOf(descendantsOf(process.pid));
  await verifier.close();
  expect(settled).toMatchObject(Array(2).fill({ status: 'error', code: 'interrupted' }));
  expect(survivorsOf(before)).toHaveLength(before.length - 1);
  await expect(verifier.verify(files.good)).rejects.toMatchObject({ code: 'invalid-call' });
});

test('a program that never closes its verifier gets its verdicts, exits, and leaves no process', async () => {
  const { files } = await probeFolder({ 'a.retick': {} });
  const cwd = projectWith({
    ...files,
    'server.js': `
      import { readFileSync } from 'node:fs';
      import { createVerifier } from 'retick';
      const verifier = createVerifier('game.js');
      for (const _ of [1, 2]) console.log((await verifier.verify(readFileSync('a.retick'))).status);`,
    'game.js': `console.log(process.pid); export { default } from ${JSON.stringify(PROBE)};`,
  });
  const run = spawnSync(process.execPath, ['server.js'], {
    cwd,
    encoding: 'utf8',
    timeout: 60_000,
  });
  expect(run).toMatchObject({ status: 0, stdout: 'match\nmatch\n' });
  const pid = Number.parseInt(run.stderr, 10);
  expect(pid).toBeGreaterThan(0);
  await until(() => survivorsOf([pid]).length === 0);
});

test.for([
  ['timeOut', 5],
  ['timeout', '5'],
  ['tickTimeout', Infinity],
  ['jobs', 0],
  ['maxQueue', -1],
  ['maxMemory', 1],
  ['engine', 'safari'],
  ['checks', 'some'],
  ['expect', { sead: 1 }],
  ['expect', { params: () => 1 }],
  ['allow', 'none'],
  ['local', { draw() {} }],
])('the option %s: %o is refused', async ([argument, value]) => {
  const refusal = expect.objectContaining({ code: 'usage', argument });
  expect(() => createVerifier(PROBE, { [argument]: value })).toThrow(refusal);
  await expect(open().verify(new Uint8Array(0), { [argument]: value })).rejects.toThrow(refusal);
});

test('a game that is missing is refused at once, and one that does not build in each verdict', async () => {
  const cwd = scratch({ 'broken.js': 'export default {' });
  const withCode = (code) => expect.objectContaining({ code });
  expect(() => createVerifier(join(cwd, 'none.js'))).toThrow(withCode('file'));
  expect(() => createVerifier({ update() {} })).toThrow(withCode('usage'));
  const verdict = await open({}, join(cwd, 'broken.js')).verify(new Uint8Array(0));
  expect(verdict).toMatchObject({ status: 'error', code: 'build' });
});

test('outside Node it says that it needs Node', () => {
  const program = "import { createVerifier } from 'retick'; createVerifier('game.js');";
  const cwd = projectWith({ 'page.js': program });
  const { stderr } = spawnSync(process.execPath, ['--conditions=browser', 'page.js'], { cwd });
  expect(String(stderr)).toContain('RetickError: createVerifier() needs Node');
});
