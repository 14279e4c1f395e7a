import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { concatBytes } from '../../src/format/bytes.ts';
import { encodeChunk, PREAMBLE, readChunks } from '../../src/format/container.ts';
import { record, verify } from '../../src/index.ts';
import { taskEntry } from '../../src/page/runtime/schema.ts';
import { BUILD } from '../../src/run/game.ts';
import { InputDigest } from '../../src/run/input-digest.ts';
import { memorySaves } from '../../src/sources/saves.ts';
import { recordTicks } from '../support/runs.js';

/** Scores a point a key press, and believes whatever the source named in its params tells it. */
const arcade = {
  name: 'arcade',
  setup(ctx) {
    const { source, bonus = 0 } = ctx.params;
    const state = { score: bonus, luck: ctx.random.int(1000) };
    if (source === 'storage') state.score += Number(ctx.storage.get('coins'));
    if (source === 'files') state.score += Number(ctx.files.read('coins'));
    if (source === 'sync') state.score += ctx.sync('coins', () => 999);
    if (source === 'task') ctx.task('coins', async () => 999);
    if (source === 'zone') state.day = ctx.clock.local().day;
    return state;
  },
  update(state, ctx) {
    for (const { type, value } of ctx.inputs) {
      if (type === 'task') state.score += value;
      if (type === 'keydown') state.score++;
    }
    if (ctx.tick === 8) ctx.storage.set('best', state.score);
  },
  result: ({ score }) => score,
};

const KEY = { type: 'keydown', code: 'Space', key: ' ' };
const HONEST = { seed: 7, startTime: 1_000_000, params: { bonus: 0, level: { a: 1, b: 2 } } };

async function played({ game = arcade, ticks = 10, inputs = { 3: [KEY] }, each, ...options } = {}) {
  const before = async (run, tick) => {
    await new Promise((resolve) => setImmediate(resolve));
    for (const input of inputs[tick] ?? []) run.input(input);
    each?.(run);
  };
  return (await recordTicks(game, ticks, { ...HONEST, ...options, before })).bytes;
}

function doctoredSaves() {
  const host = memorySaves();
  host.storage.set('coins', '999');
  host.files.write('coins', new TextEncoder().encode('999'));
  return host;
}

describe('a forgery matches, until the verifier says what it wants', () => {
  test('an honest file passes every demand, and may save its score', async () => {
    const reordered = { level: { b: 2, a: 1 }, bonus: 0 };
    const wanted = { seed: 7, startTime: new Date(1_000_000), params: reordered };
    const demands = { expect: wanted, allow: [], maxTicks: 10, strict: true };
    const verdict = await verify(arcade, await played(), demands);
    expect(verdict).toMatchObject({ status: 'match', result: 1, ticks: 10 });
    expect(verdict.journal).toEqual({});
  });

  test.each([
    ['seed', 8],
    ['startTime', 5],
    ['params', { ...HONEST.params, bonus: 999 }],
    ['params', { ...HONEST.params, extra: 1 }],
    ['params', { ...HONEST.params, bonus: '0' }],
  ])('another %s: %j', async (field, value) => {
    const bytes = await played({ [field]: value });
    expect((await verify(arcade, bytes)).status).toBe('match');
    const verdict = await verify(arcade, bytes, { expect: HONEST });
    expect(verdict).toMatchObject({ status: 'rejected', ticks: 0 });
    expect(verdict.message).toMatch(`Its ${field} is`);
    expect(verdict).not.toHaveProperty('result');
  });

  test.each(['storage', 'files', 'sync', 'task'])('a %s answer', async (source) => {
    const bytes = await played({ params: { source }, host: doctoredSaves() });
    const key = `${source}:coins`;
    expect(await verify(arcade, bytes)).toMatchObject({
      status: 'match',
      result: 1000,
      journal: { [key]: 1 },
    });
    for (const allow of [[], ['zone'], [`${source}:coin`], ['coins']]) {
      const verdict = await verify(arcade, bytes, { allow });
      expect(verdict).toMatchObject({ status: 'rejected', message: expect.stringContaining(key) });
      expect(verdict).not.toHaveProperty('result');
    }
    for (const allow of [[source], [key]]) {
      expect((await verify(arcade, bytes, { allow })).status).toBe('match');
    }
  });

  test('a time zone, and a write that failed, are answers too', async () => {
    const zoned = await played({ params: { source: 'zone' } });
    expect((await verify(arcade, zoned, { allow: [] })).status).toBe('rejected');
    expect((await verify(arcade, zoned, { allow: ['zone'] })).status).toBe('match');

    const host = memorySaves();
    host.storage.set = () => {
      throw new Error('full');
    };
    const run = await record(arcade, { host });
    expect(() => {
      for (;;) run.step();
    }).toThrow('full');
    expect(await verify(arcade, run.finish(), { allow: [] })).toMatchObject({
      status: 'rejected',
      tick: 8,
    });
  });

  test('with the checks off, the demands still hold', async () => {
    const bytes = await played({ params: { source: 'sync' } });
    for (const demands of [{ allow: [] }, { expect: { seed: 1 } }, { maxTicks: 9 }]) {
      expect((await verify(arcade, bytes, { ...demands, checks: 'none' })).status).toBe('rejected');
    }
  });

  test('a file that is too long is refused before any game code runs', async () => {
    const never = () => expect.unreachable();
    expect(await verify(never, await played(), { maxTicks: 9 })).toMatchObject({
      status: 'rejected',
      message: 'It has 10 ticks, and at most 9 are allowed.',
    });
  });

  test('a slowed-down game is refused', async () => {
    const bytes = await played({ game: { ...arcade, ticksPerSecond: 6 } });
    expect((await verify(arcade, bytes)).status).toBe('rejected');
  });

  test('leaving the fingerprints out does not get past strict', async () => {
    const built = { ...arcade, [BUILD]: { files: { 'game.js': 'abc' }, lowered: false } };
    const bare = await played();
    expect(await verify(built, bare)).not.toHaveProperty('changed');
    expect((await verify(built, bare, { strict: true })).status).toBe('rejected');
    expect((await verify(built, await played({ game: built }), { strict: true })).status).toBe(
      'match',
    );
  });

  test.each([
    { expect: 7 },
    { expect: null },
    { expect: [] },
    { expect: { Seed: 7 } },
    { expect: { seed: '7' } },
    { expect: { seed: null } },
    { expect: { startTime: new Date(Number.NaN) } },
    { allow: 'storage' },
    { allow: null },
    { allow: [1] },
    { maxTicks: Number.NaN },
    { maxTicks: null },
    { strict: 'no' },
  ])('the malformed demand %j is an error, never a match', async (demands) => {
    const { status, message } = await verify(arcade, await played(), demands);
    expect(status).toBe('error');
    expect(message).toMatch(new RegExp(`^${Object.keys(demands)[0]}`));
  });

  test.each(['expected', 'Expect', 'allowed', 'max_ticks', 'strictMode'])(
    'the misspelt option %s is an error too',
    async (name) => {
      const { status, message } = await verify(arcade, await played(), { [name]: 1 });
      expect(status).toBe('error');
      expect(message).toContain(`not "${name}"`);
    },
  );
});

describe('inputDigest', () => {
  const PINNED = '6e6870f56e2387e2';
  const digestOf = async (file, game = arcade) => {
    const { status, inputDigest } = await verify(game, await file, { checks: 'none' });
    expect(status).toBe('match');
    return inputDigest;
  };
  const command = (data) => ({ inputs: { 3: [{ type: 'command', data }] } });

  test('is pinned, since leaderboards store it', async () => {
    expect(await digestOf(played())).toBe(PINNED);
  });

  test('ignores how the file was chunked or padded', async () => {
    const pieces = [];
    const game = { ...arcade, ticksPerSecond: 2 };
    await played({ game, onChunk: (piece) => pieces.push(piece) });
    expect(pieces.length).toBeGreaterThan(5);
    expect(await digestOf(concatBytes(pieces), game)).toBe(PINNED);

    const chunks = Array.from(readChunks(await played()), (each) =>
      encodeChunk(each.kind, each.payload),
    );
    chunks.splice(1, 0, encodeChunk(200, Uint8Array.of(1, 2, 3)));
    expect(await digestOf(concatBytes([PREAMBLE, ...chunks]))).toBe(PINNED);
  });

  const marking = {
    ...arcade,
    version: 'mine',
    update(state, ctx) {
      arcade.update(state, ctx);
      ctx.marker('mine');
      ctx.assert('mine', 1);
    },
  };
  test.each([
    ['other checks', { checkEvery: 4 }],
    ['another start time and viewer', { startTime: 5, local: { name: 'thief' } }],
    ['markers, asserts and another version', { game: marking }],
    ['bookmarks and draws', { each: (run) => [run.bookmark('mine'), run.draw()] }],
    ['idle ticks at the end', { ticks: 50 }],
    ['the order of keys', { params: { level: { b: 2, a: 1 }, bonus: 0 } }],
    ['added fields', { inputs: { 3: [{ nonce: 1, key: '_', code: 'Space', type: 'keydown' }] } }],
    ['focus events', { inputs: { 1: [{ type: 'blur' }], 3: [{ type: 'focus' }, KEY] } }],
  ])('ignores %s', async (_, options) => {
    expect(await digestOf(played(options))).toBe(PINNED);
  });

  test('ignores the save data', async () => {
    const params = { source: 'storage' };
    expect(await digestOf(played({ params, host: doctoredSaves() }))).toBe(
      await digestOf(played({ params })),
    );
  });

  test("covers a page's events and their fields, but not its clock or its frames", () => {
    const digestOfPage = ({ at = 10, code = 'KeyA', type = 'keydown', frames = 1 }) => {
      const digest = new InputDigest({ kind: 'page', seed: 1, params: {} });
      digest.add(3, [
        ...Array(frames).fill(taskEntry({ source: 'frame', type: '', id: 1, at })),
        taskEntry({ source: 'event', type, id: 1, at }),
        { kind: 'input', name: 'event.code', value: [code] },
      ]);
      return String(digest);
    };
    expect(digestOfPage({ at: 11, frames: 2 })).toBe(digestOfPage({}));
    expect(digestOfPage({ code: 'KeyB' })).not.toBe(digestOfPage({}));
    expect(digestOfPage({ type: 'keyup' })).not.toBe(digestOfPage({}));
  });

  test('covers the last byte of a large buffer, without spelling it out', async () => {
    const listed = vi.spyOn(Uint8Array.prototype, Symbol.iterator);
    onTestFinished(() => listed.mockRestore());
    const size = 100_000;
    const ending = (last) => command({ level: new Uint8Array(size).fill(last, -1) });
    const digests = [];
    for (const last of [1, 1, 2]) digests.push(await digestOf(played(ending(last))));
    expect(digests[1]).toBe(digests[0]);
    expect(digests[2]).not.toBe(digests[0]);
    expect(listed.mock.contexts.filter(({ length }) => length === size)).toHaveLength(0);
  });

  test('tells different plays apart', async () => {
    const polling = (value) => ({ ...arcade, update: (_, ctx) => ctx.sync('pad', () => value) });
    const digests = await Promise.all([
      ...[
        {},
        { seed: 8 },
        { params: { bonus: 1 } },
        { inputs: {} },
        { inputs: { 4: [KEY] } },
        { inputs: { 3: [KEY, KEY] } },
        { inputs: { 3: [{ ...KEY, code: 'KeyA' }] } },
        { inputs: { 3: [{ ...KEY, type: 'keyup' }] } },
        { inputs: { 3: [{ type: 'pointerdown', x: 1, y: 2 }] } },
        { inputs: { 3: [{ type: 'pointerdown', x: 2, y: 1 }] } },
        command({ build: 'farm' }),
        command({ build: 'mine' }),
        command(new Map([[1, 2]])),
      ].map((options) => digestOf(played(options))),
      ...[1, 2].map((value) => digestOf(played({ game: polling(value) }), polling())),
    ]);
    expect(new Set(digests).size).toBe(digests.length);
  });
});
