import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { listRecordings } from '../../src/node/files/list-recordings.ts';
import { inOrder } from '../../src/node/verify/in-order.ts';
import { JUnitReport } from '../../src/node/verify/junit.ts';
import { retick, scratch } from '../support/cli.js';
import { recordTicks } from '../support/runs.js';
import probe from './probe.js';
import { PROBE, probeFolder, startVerify, statusesOf, WITH_FAULTS } from './support.js';

test('a mixed folder gets one verdict a file, in order, as JSON, as JUnit and in sum', async () => {
  const { cwd, files, results } = await probeFolder({
    'r/a.retick': { pauseMs: 10 },
    'r/b.retick': { fault: 'log' },
    "r/deep/it's.RETICK": { fault: 'drift' },
  });
  writeFileSync(join(cwd, 'r/copy.retick'), files['r/a.retick']);
  writeFileSync(join(cwd, 'r/cut.retick'), files['r/b.retick'].subarray(0, -3));
  writeFileSync(join(cwd, 'r/junk.retick'), 'junk');
  writeFileSync(join(cwd, 'r/notes.txt'), 'not a recording');

  const run = await startVerify(cwd, 'r', 'gone.retick', '-j', 2, '--junit', 'out/r.xml').ended;
  expect(statusesOf(run)).toEqual([
    'r/a.retick match',
    'r/b.retick match',
    'r/copy.retick match',
    'r/cut.retick incomplete',
    "r/deep/it's.RETICK diverged",
    'r/junk.retick error',
    'gone.retick error',
  ]);
  const [a, b, copy, , drifted, junk, gone] = run.json;
  expect(a).toMatchObject({ ticks: 20, engine: 'node', result: results['r/a.retick'] });
  expect(b.result).toEqual(results['r/b.retick']);
  expect([a.duplicateOf, b.duplicateOf, copy.duplicateOf]).toEqual([
    undefined,
    undefined,
    'r/a.retick',
  ]);
  expect(drifted).toMatchObject({
    tick: 5,
    next: `retick diagnose ${PROBE} 'r/deep/it'\\''s.RETICK'`,
  });
  expect(junk.message).toBe('This is not a retick recording.');
  expect(gone.message).toMatch(/^Cannot read gone.retick: no such file/);
  expect(run.code).toBe(1);
  expect(run.stderr).toContain('a line from the game');
  expect(run.stderr).toContain('7 verdicts: 3 match, 1 incomplete, 1 diverged, 2 error.');
  expect(run.stderr).toContain('r/copy.retick repeats r/a.retick');
  const junit = readFileSync(join(cwd, 'out/r.xml'), 'utf8');
  expect(junit).toContain('<testsuite name="retick.node" tests="7" failures="2" errors="2"');
  expect(junit).toMatch(/<failure type="diverged"[^<]*Next: retick diagnose/);
});

test('text names the tick and the next command, with the flags that it needs', async () => {
  const { cwd, results } = await probeFolder({ 'a.retick': {} });
  const plain = await retick(['verify', PROBE, 'a.retick'], { cwd });
  expect(plain).toMatchObject({ code: 0, stderr: '' });
  expect(plain.stdout).toBe(
    `match      a.retick: 20 ticks, result {sum: ${results['a.retick'].sum}}\n`,
  );

  const { stdout, code } = await retick(['verify', PROBE, 'a.retick', '--local', '{"bonus":1}'], {
    cwd,
  });
  expect(stdout).toContain('diverged   a.retick: at tick 1');
  expect(stdout).toContain(`Next: retick diagnose ${PROBE} a.retick --local '{"bonus":1}'`);
  expect(code).toBe(1);
});

test('nothing that one file leaves in a process reaches the next', async () => {
  const leavings = ['global', 'pollute', 'polluteTyped', 'timer', 'rejection', 'chat'];
  const faults = leavings.flatMap((fault) => [fault, 'none']);
  const { cwd } = await probeFolder(
    Object.fromEntries(faults.map((fault, i) => [`${10 + i}.retick`, { fault }])),
  );
  const { json } = await startVerify(cwd, '.', '-j', 1).ended;
  // Those that pollute feel it themselves, which shows that the others would.
  const expected = faults.map((fault) => (/global|pollute/.test(fault) ? 'diverged' : 'match'));
  expect(json.map(({ status }) => status)).toEqual(expected);
});

test('a run whose reader has gone does not pass', async () => {
  const { cwd } = await probeFolder({ 'a.retick': {}, 'b.retick': { fault: 'hang' } });
  const { child, ended } = startVerify(cwd, '.', '-j', 1);
  child.stdout.destroy();
  expect((await ended).code).toBe(2);
});

test('a changed build is one warning before the first tick, and --strict rejects it', async () => {
  const source = (extra) => `export default { setup: () => ({ n: 0, ${extra} }),
    update(state, ctx) { console.log('ticking'); ctx.assert('n', state.n += 1); } };`;
  const cwd = scratch({ 'game.js': source('') });
  await retick(['record', 'game.js', '--ticks', 3, '-o', 'a.retick'], { cwd });
  writeFileSync(join(cwd, 'b.retick'), readFileSync(join(cwd, 'a.retick')));
  writeFileSync(join(cwd, 'game.js'), source('addedInRefactor: 1'));
  const verify = (...flags) =>
    retick(['verify', 'game.js', '.', '--json', '-j', 1, ...flags], { cwd });

  const lenient = await verify('--checks', 'asserts');
  expect(statusesOf(lenient)).toEqual(['a.retick match', 'b.retick match']);
  expect(lenient.stderr).toMatch(/^Warning: the build has changed.*game\.js.*\nticking\n/);
  expect(lenient.stderr.match(/Warning/g)).toHaveLength(1);
  expect(lenient.json[1].changed).toMatchObject([{ file: 'game.js' }]);
  expect((await verify()).json[0]).toMatchObject({ status: 'diverged', tick: 0 });
  const strict = await verify('--strict');
  expect(statusesOf(strict)).toEqual(['a.retick rejected', 'b.retick rejected']);
  expect(strict.stderr).not.toContain('ticking');
});

test('--repeat finds a fault that comes and goes, with checks or without', async () => {
  const source = `import { appendFileSync, statSync } from 'node:fs';
    export default {
      load() { appendFileSync('runs', 'x'); return statSync('runs').size; },
      setup: (ctx, run) => ({ n: 0, bad: Number(run % 3 === 0) }),
      update(state) { state.n += 1 + state.bad; },
      result: (state) => state.n,
    };`;
  const cwd = scratch({ 'game.js': source });
  await retick(['record', 'game.js', '--ticks', 3, '-o', 'a.retick'], { cwd });
  const verify = async (...flags) => {
    writeFileSync(join(cwd, 'runs'), '');
    return (await retick(['verify', 'game.js', 'a.retick', '--json', '-j', 1, ...flags], { cwd }))
      .json;
  };
  expect(await verify('--repeat', 2)).toMatchObject([
    { status: 'match', repeats: { runs: 2, diverged: 0 } },
  ]);
  expect(await verify('--repeat', 7)).toMatchObject([
    { status: 'diverged', tick: 0, repeats: { runs: 7, diverged: 2 } },
  ]);
  const [unchecked] = await verify('--repeat', 3, '--checks', 'none');
  expect(unchecked.message).toBe(
    "1 of 3 runs diverged. One run's result is 3, and another's is 6.",
  );
});

test('--expect, --allow and --max-ticks reach the replay', async () => {
  const startTime = Date.UTC(2026, 2, 29);
  const honest = { seed: 7, startTime, params: { level: 2 } };
  const bytesOf = async (ticks, options, game = probe) =>
    (await recordTicks(game, ticks, { ...honest, ...options })).bytes;
  const asking = { ...probe, setup: (ctx) => ctx.storage.get('coins') ?? probe.setup() };
  const cwd = scratch({
    'answer.retick': await bytesOf(9, {}, asking),
    'honest.retick': await bytesOf(9),
    'long.retick': await bytesOf(10),
    'seed.retick': await bytesOf(9, { seed: 8 }),
    'time.retick': await bytesOf(9, { startTime: 0 }),
  });
  const wanted = JSON.stringify({ ...honest, startTime: '2026-03-29T00:00Z' });
  const { json } = await startVerify(
    cwd,
    '.',
    '--expect',
    wanted,
    '--allow',
    'none',
    '--max-ticks',
    9,
  ).ended;
  expect(json.map(({ status, message }) => [status, message])).toEqual([
    ['rejected', expect.stringContaining('storage.get "coins"')],
    ['match', undefined],
    ['rejected', 'It has 10 ticks, and at most 9 are allowed.'],
    ['rejected', 'Its seed is 8, but 7 was expected.'],
    ['rejected', `Its startTime is 0, but ${startTime} was expected.`],
  ]);
});

test('a missing or broken browser is a message and a verdict, and the other engines still run', async () => {
  const { cwd } = await probeFolder({ 'a.retick': {} });
  const env = { ...WITH_FAULTS, PATH: cwd, RETICK_WEBKIT: '', RETICK_FIREFOX: process.execPath };
  const run = await retick(['verify', PROBE, '.', '--json', '--engine', 'WebKit, firefox,node'], {
    cwd,
    env,
  });
  expect(run.json).toMatchObject([
    {
      engine: 'webkit',
      status: 'error',
      message: expect.stringMatching(/not found\..*install.*RETICK_WEBKIT/i),
    },
    {
      engine: 'firefox',
      status: 'error',
      message: expect.stringContaining('did not start as firefox'),
    },
    { engine: 'node', status: 'match' },
  ]);
  expect(run.stderr).toContain(run.json[0].message.slice(0, 30));
  expect(run.code).toBe(2);
});

test.each([
  [['empty'], 'empty holds no .retick files'],
  [['a.retick', '--expect', '{"sed":1}'], 'expect takes seed, params, startTime, not "sed"'],
  [['a.retick', '--engine', 'opera'], 'a list of node, chromium'],
  [['--junit', 'a.retick', 'b.retick'], 'names the report to write'],
  [['a.retick', '--junit', 'empty'], 'Cannot write empty: it is a folder'],
  [['a.retick', '--queue', 'no-server', '--timeout', 5], 'cannot be used with'],
])('%j is refused before any replay', async (args, message) => {
  const cwd = scratch({ 'a.retick': 'kept', 'empty/notes.txt': '' });
  const run = await startVerify(cwd, ...args).ended;
  expect(run).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
  expect(readFileSync(join(cwd, 'a.retick'), 'utf8')).toBe('kept');
});

test('a game that does not build is one message, not a verdict for each file', async () => {
  const cwd = scratch({ 'game.js': 'export default {', 'a.retick': '' });
  const run = await retick(['verify', 'game.js', '.'], { cwd });
  expect(run).toMatchObject({ code: 2, stdout: '' });
  expect(run.stderr).toMatch(/^retick: The game does not build\.\ngame\.js:1/);
});

test('a folder is searched through links, once, and without hidden or installed files', () => {
  const names = [
    'a.retick',
    'b/c.retick',
    '._a.retick',
    '.retick/x.retick',
    'node_modules/x.retick',
  ];
  const folder = scratch(Object.fromEntries(names.map((name) => [name, ''])));
  symlinkSync(scratch({ 'd.retick': '' }), join(folder, 'linked'));
  symlinkSync(folder, join(folder, 'b/circle'));
  const found = listRecordings([folder, join(folder, 'a.retick')]);
  expect(found.map((path) => path.slice(folder.length + 1))).toEqual([
    'a.retick',
    'b/c.retick',
    'linked/d.retick',
  ]);
});

test('one slow file holds back a bounded number of results, and none is lost', async () => {
  const items = Array.from({ length: 10_000 }, (_, i) => i);
  const results = [];
  let begunMeanwhile = 0;
  const work = async (item) => {
    if (item === 0) await new Promise((resolve) => setImmediate(resolve));
    else if (results.length === 0) begunMeanwhile++;
    return item;
  };
  await inOrder(items, 4, work, (result) => results.push(result));
  expect(results).toEqual(items);
  expect(begunMeanwhile).toBeGreaterThan(1000);
  expect(begunMeanwhile).toBeLessThan(3000);
});

test('JUnit keeps hostile names and messages as text', () => {
  const report = new JUnitReport();
  const nasty = '<a b="&">]]>\u001b\ud800\uffff';
  report.add({ file: nasty, engine: 'node', status: 'crashed', message: nasty }, 0, [nasty]);
  const escaped = '&#60;a b=&#34;&#38;&#34;&#62;]]&#62;\\u001b\ufffd\ufffd';
  expect(String(report).split(escaped)).toHaveLength(4);
});
