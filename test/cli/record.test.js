import { spawnSync } from 'node:child_process';
import {
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { readHeader } from '../../dist/index.js';
import { RecordingFile } from '../../dist/node/files/recording-file.js';
import { isoTime, wholeNumber } from '../../src/cli/options/values.ts';
import { readLinesScript, streamLinesScript } from '../../src/node/scripts/json-lines.ts';
import { CLI, retick, scratch, startRetick, until } from '../support/cli.js';
import { need } from '../support/needs.js';
import { recordTo, verdictOf } from './in-process.js';

const GAME = `import { defineGame } from 'retick';
export default defineGame({
  name: 'demo',
  setup(ctx) {
    const visits: number = (ctx.storage.get('visits') ?? 0) + 1;
    ctx.storage.set('visits', visits);
    return { visits, keys: '', hour: ctx.clock.local().hour };
  },
  update(state, ctx) {
    for (const input of ctx.inputs) if (input.type === 'keydown') state.keys += input.code;
    if (ctx.params.chatty) console.error('tick', ctx.tick), console.log('noise');
    if (ctx.tick === ctx.params.throwAt) throw new RangeError('out of bounds');
  },
  result: (state) => state,
});`;
const SCRIPT =
  '{"tick":2,"type":"keydown","code":"KeyA"}\n{"tick":5,"type":"keydown","code":"KeyB"}\n';
const RECORD = ['record', 'game.ts', '--ticks', 9];
const VERIFY = ['verify', 'game.ts', 'a.retick', '--json'];
const verdictIn = (cwd) => verdictOf(cwd, 'a.retick', 'game.ts');
const recordings = (cwd) => readdirSync(cwd).filter((name) => /.\.retick$/.test(name));

test('a script records, and matches in another zone with no saves, writing none', async () => {
  const cwd = scratch({ 'game.ts': GAME, 'moves.jsonl': SCRIPT });
  await retick(RECORD, { cwd });
  const flags = ['--script', 'moves.jsonl', '--start-time', '2026-06-01T12:00Z', '-o', 'a.retick'];
  const recorded = await retick([...RECORD, ...flags, '--params', '{"chatty":true}', '--json'], {
    cwd,
    env: { TZ: 'Asia/Tokyo' },
  });
  const result = { visits: 2, keys: 'KeyAKeyB', hour: 21 };
  expect(recorded.json).toEqual([{ file: 'a.retick', ticks: 9, result }]);

  rmSync(join(cwd, '.retick'), { recursive: true });
  const verified = await retick(VERIFY, { cwd, env: { TZ: 'America/Lima' } });
  expect([verified.code, verified.json]).toMatchObject([0, [{ status: 'match', result }]]);
  expect(existsSync(join(cwd, '.retick'))).toBe(false);

  writeFileSync(join(cwd, 'game.ts'), GAME.replace('input.code', 'input.type'));
  const changed = await retick(VERIFY, { cwd });
  expect([changed.code, changed.json]).toMatchObject([1, [{ status: 'diverged', tick: 2 }]]);
});

test("a throw and a syntax error are shown at the user's line", async () => {
  const cwd = scratch({ 'game.ts': GAME, 'bad.ts': 'const a = 1;\nconst = 2;' });
  const recorded = await retick([...RECORD, '--params', '{"throwAt":4}', '-o', 'a.retick'], {
    cwd,
  });
  expect(recorded.code).toBe(1);
  expect(recorded.stderr).toBe(
    'The game threw at tick 4. RangeError: out of bounds\n  at game.ts:12\n',
  );
  const at = { file: 'game.ts', line: 12, phase: 'update' };
  expect((await retick(VERIFY, { cwd })).json).toMatchObject([{ status: 'crashed', tick: 4, at }]);
  const broken = await retick(['record', 'bad.ts', '--ticks', 1], { cwd });
  expect([broken.code, broken.stderr]).toEqual([2, expect.stringContaining('bad.ts:2:7')]);
});

test('a changed balance file is a warning that names it, and a rejection under --strict', async () => {
  const cwd = scratch({
    'balance.json': '{ "damage": 5 }',
    'game.ts': `import balance from './balance.json';
      export default {
        setup: () => ({ hp: 100 }),
        update(state, ctx) { if (ctx.tick === 18000) state.hp -= balance.damage; },
      };`,
  });
  const bytes = await recordTo(cwd, 'a.retick', { game: 'game.ts', ticks: 18_010 });
  const recorded = readHeader(bytes).files['balance.json'];
  writeFileSync(join(cwd, 'balance.json'), '{ "damage": 6 }');
  const warned = await retick(VERIFY, { cwd });
  const [{ changed, ...verdict }] = warned.json;
  expect([warned.code, verdict]).toMatchObject([1, { status: 'diverged', tick: 18_000 }]);
  expect(changed).toEqual([{ file: 'balance.json', recorded, present: expect.any(String) }]);
  expect(warned.stderr).toContain(`balance.json was ${recorded} and is ${changed[0].present}`);
  const strict = await retick([...VERIFY, '--strict'], { cwd });
  expect([strict.code, strict.json]).toMatchObject([
    1,
    [{ status: 'rejected', ticks: 0, changed }],
  ]);
});

test.each([
  ['SIGKILL', 'incomplete', 3],
  ['SIGINT', 'match', 0],
])('after %s the file is %s, and has lost at most a second', async (signal, status, code) => {
  const cwd = scratch({ 'game.ts': GAME });
  const args = [
    'record',
    'game.ts',
    '--ticks',
    5e6,
    '--params',
    '{"chatty":true}',
    '-o',
    'a.retick',
  ];
  const { child, output, ended } = startRetick(args, { cwd });
  await until(() => output.stderr.includes('tick 500\n'));
  child.kill(signal);
  const played = Number([...(await ended).stderr.matchAll(/tick (\d+)\n/g)].at(-1)[1]);
  const verified = await retick(VERIFY, { cwd });
  expect([verified.code, verified.json[0].status]).toEqual([code, status]);
  expect(verified.json[0].ticks).toBeGreaterThanOrEqual(played - 60);
});

test('Ctrl+C ends a slow game cleanly, also when npm passes it on a second time', async () => {
  const cwd = scratch({
    'game.ts': `const pause = new Int32Array(new SharedArrayBuffer(4));
      export default {
        setup: (ctx) => ctx.task('twice', () => process.once('SIGINT', () => process.kill(process.pid, 'SIGINT')) && 0),
        update(_, ctx) { console.error('tick', ctx.tick); Atomics.wait(pause, 0, 0, 50); },
      };`,
  });
  const args = ['record', 'game.ts', '--ticks', 9999, '--json'];
  const { child, output, ended } = startRetick(args, { cwd });
  await until(() => output.stderr.includes('tick 3'));
  child.kill('SIGINT');
  const { code, json } = await ended;
  expect([code, json[0]?.ticks < 256]).toEqual([0, true]);
});

test('with no browser, a task still has time to finish', async () => {
  const cwd = scratch({
    'game.ts': `import { setTimeout } from 'node:timers/promises';
      export default {
        setup: (ctx) => (ctx.task('room', () => setTimeout(100, 'hall')), []),
        update: (rooms, ctx) => rooms.push(...ctx.inputs.map((input) => input.value)),
        result: (rooms) => rooms,
      };`,
  });
  await retick(['record', 'game.ts', '--ticks', 200, '-o', 'a.retick'], { cwd });
  expect(await verdictIn(cwd)).toMatchObject({ status: 'match', result: ['hall'] });
});

test('a disk with no more room is reported, and what was written still plays', async (context) => {
  need(context, process.platform !== 'win32', 'a shell with ulimit');
  const cwd = scratch({ 'game.ts': GAME });
  const command = [
    process.execPath,
    CLI,
    'record',
    'game.ts',
    '--ticks',
    '99999',
    '-o',
    'a.retick',
  ];
  const limited = ['-c', 'ulimit -f 8 && exec "$@"', 'sh', ...command];
  const { status, stderr } = spawnSync('sh', limited, { cwd, encoding: 'utf8' });
  expect(status).toBe(2);
  expect(stderr).toMatch(/^retick: Cannot write a.retick: file too large.*\n$/);
  const verdict = await verdictIn(cwd);
  expect([verdict.status, verdict.ticks > 1000]).toEqual(['incomplete', true]);
});

test('a file past the limit is rejected unread', async () => {
  const cwd = scratch({ 'game.ts': GAME, 'a.retick': '' });
  truncateSync(join(cwd, 'a.retick'), 2 ** 30 + 1);
  const message = 'A recording may hold at most 1 GiB once inflated.';
  expect((await retick(VERIFY, { cwd })).json).toMatchObject([{ status: 'rejected', message }]);
});

test('a file is never replaced unasked', async () => {
  const cwd = scratch({ 'game.ts': GAME, 'a.retick': 'precious' });
  const refused = await retick([...RECORD, '-o', 'a.retick'], { cwd });
  expect([refused.code, refused.stderr]).toEqual([2, expect.stringContaining('--force')]);
  expect(readFileSync(join(cwd, 'a.retick'), 'utf8')).toBe('precious');
  await retick([...RECORD, '-o', 'a.retick', '--force'], { cwd });
  expect(readHeader(readFileSync(join(cwd, 'a.retick'))).name).toBe('demo');
});

test("--keep prunes only this game's time-stamped files, oldest first", async () => {
  const spared = ['best.retick', 'demo-final.retick', 'other-20200101-000000Z.retick'];
  const old = ['demo-20200101-000000Z', 'demo-20200101-000000Z-2', 'demo-20200101-000000Z-10'];
  const files = [...spared, ...old.map((name) => `${name}.retick`)].map((name) => [name, '']);
  const cwd = scratch({ 'game.ts': GAME, ...Object.fromEntries(files) });
  const [{ file }] = (await retick([...RECORD, '--keep', 2, '--json'], { cwd })).json;
  expect(file).toMatch(/^demo-\d{8}-\d{6}Z\.retick$/);
  expect(recordings(cwd).sort()).toEqual([...spared, `${old[2]}.retick`, file].sort());
});

test('--keep spares a file that another tab is still writing', async () => {
  const cwd = scratch({ 'game.ts': GAME });
  const bytes = await recordTo(cwd, 'a', { game: 'game.ts', ticks: 3 });
  const before = process.cwd();
  process.chdir(cwd);
  onTestFinished(() => process.chdir(before));
  const files = [0, 1].map(() => new RecordingFile({ keep: 1 }));
  for (const file of files) file.append(bytes);
  files[0].finish();
  expect(recordings(cwd)).toHaveLength(2);
  expect([files[1].finish()]).toEqual(recordings(cwd));
});

test.each([
  [['record', 'none.ts'], 'Cannot open the game none.ts'],
  [['record', 'game.ts', '--ticks', 6e6], 'at most 24 hours'],
  [[...RECORD, '--params', '{level:2}'], 'must be JSON'],
  [[...RECORD, '-o', 'game.ts', '--force'], 'game.ts is what this command reads'],
  [['record', 'empty.js', '--ticks', 1], '`setup` and `update`'],
])('%j could not run, says why and leaves no file', async (args, message) => {
  const cwd = scratch({ 'game.ts': GAME, 'empty.js': 'export const a = 1;' });
  const { code, stderr } = await retick(args, { cwd });
  expect([code, recordings(cwd)]).toEqual([2, []]);
  expect(stderr).toContain(message);
  expect(stderr).not.toMatch(/^\s+at /m);
});

describe('a script', () => {
  const read = (text) => readLinesScript(join(scratch({ 's.jsonl': text }), 's.jsonl'));

  test('reads the same however it was saved or ordered', () => {
    const [first, second] = SCRIPT.trim().split('\n');
    const messy = `\ufeff${second.replace('keydown', 'KeyDown')}\r\n\r\n  ${first}  `;
    const reordered = SCRIPT.replace(
      '"type":"keydown","code":"KeyA"',
      '"code":"KeyA","type":"keydown"',
    );
    for (const variant of [messy, reordered]) {
      expect(JSON.stringify(read(variant).events)).toBe(JSON.stringify(read(SCRIPT).events));
    }
    expect(read(SCRIPT).events[1]).toEqual({ tick: 5, event: { type: 'keydown', code: 'KeyB' } });
  });

  test.each(['\n', '\r\n', '\r'])('of many blocks streams whole, with %j line ends', (end) => {
    const events = Array.from({ length: 9000 }, (_, i) => ({ type: 'text', text: `é${i}😀` }));
    const lines = events.map((event, i) => JSON.stringify({ tick: i + 1, ...event }));
    const folder = scratch({ good: lines.join(end), bad: [...lines, '{'].join(end) });
    const streamed = streamLinesScript(join(folder, 'good'));
    expect([streamed.ticks, Array.from(streamed.events, ({ event }) => event)]).toEqual([
      9000,
      events,
    ]);
    expect(() => streamLinesScript(join(folder, 'bad'))).toThrow('line 9001');
  });

  test('warns of a key code that no browser sends', () => {
    const notesFor = (code) => read(JSON.stringify({ tick: 1, type: 'keyup', code })).notes;
    expect(['KeyA', 'Digit1', 'F12', 'Space', 'NumpadAdd'].flatMap(notesFor)).toEqual([]);
    for (const code of ['space', 'KEYA', 'KeyA ']) expect(notesFor(code)[0]).toContain('line 1');
  });

  test.each([
    ['{"tick":3,', 'one JSON object'],
    ['[1]', 'one JSON object'],
    ['{"type":"blur"}', '"tick" must be a whole number'],
    ['{"tick":0,"type":"blur"}', 'tick 0 is setup'],
    ['{"tick":3,"type":"jump"}', '"jump" is not one of'],
    ['{"tick":3,"type":"pointerdown","x":"4","y":1}', '"x" of a pointerdown input'],
  ])('names the bad line %s by its number', (line, message) => {
    expect(() => read(`${SCRIPT}\n${line}`)).toThrow(new RegExp(`s.jsonl, line 4: .*${message}`));
  });
});

test('a count must be a whole number', () => {
  expect(wholeNumber(0)('1_500')).toBe(1500);
  expect(() => wholeNumber(0)('1.5')).toThrow('whole number');
});

test('a start time may be spelt in several ways, but not ambiguously', () => {
  const spellings = ['2026-03-09T05:30:00.000Z', '2026-3-9 5:30 utc', '2026/03/09t11:00+0530'];
  expect(spellings.map(isoTime)).toEqual(spellings.map(() => Date.UTC(2026, 2, 9, 5, 30)));
  expect(isoTime('2026-03-09')).toBe(new Date(2026, 2, 9).getTime());
  for (const bad of ['03/09/2026', '2026-02-30', 'soon']) {
    expect(() => isoTime(bad)).toThrow('year first');
  }
});
