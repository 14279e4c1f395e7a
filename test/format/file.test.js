import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { concatBytes } from '../../src/format/bytes.ts';
import { compact } from '../../src/format/compact.ts';
import { splitEntry } from '../../src/format/entries.ts';
import { RecordingReader } from '../../src/format/recording-reader.ts';
import { RecordingWriter } from '../../src/format/recording-writer.ts';
import { asRecorded } from '../../src/format/values.ts';
import { readHeader, verify } from '../../src/index.ts';
import { chunksOf, fileOf, HEADER } from '../support/files.js';
import { recordTicks } from '../support/runs.js';

const walker = {
  setup: () => ({ x: 0 }),
  update(state, ctx) {
    for (const input of ctx.inputs) state.x += input.x + ctx.random.int(3);
  },
  result: (state) => state.x,
};

async function walk(ticks, options = {}) {
  const pieces = [];
  const { run, bytes } = await recordTicks(walker, ticks, {
    onChunk: (piece) => pieces.push(piece),
    before(live, tick) {
      if (tick % 7 === 0) live.input({ type: 'pointermove', x: tick, y: 1, button: 0 });
    },
    ...options,
  });
  expect(run.state.x).toBeGreaterThan(ticks);
  return { run, bytes, pieces, joined: concatBytes(pieces) };
}

test('any ticks come back as written, from the pieces, the finished file and a compacted one', () => {
  const leaf = fc.oneof(fc.integer(), fc.double(), fc.string(), fc.constantFrom(null, undefined));
  const key = fc.constantFrom('x', 'y', '__proto__', '0');
  const value = fc.oneof(leaf, fc.dictionary(key, leaf), fc.array(leaf), fc.anything());
  const entry = fc.record({ kind: fc.constantFrom('input', 'sync'), name: key, value });
  const tick = fc.record({ entries: fc.array(entry), draws: fc.nat(300), flush: fc.boolean() });
  fc.assert(
    fc.property(fc.array(tick, { minLength: 1 }), (ticks) => {
      const pieces = [];
      const writer = new RecordingWriter(HEADER, (piece) => pieces.push(piece));
      const expected = ticks.map(({ entries, draws, flush }, i) => {
        writer.addTick(entries.map(splitEntry), [1000 + i, 5], draws);
        if (flush) writer.flush();
        return { entries: asRecorded(entries), draws, check: (1000 + i) & 255 };
      });
      const ending = { state: [1, 2] };
      writer.close(ending);
      const joined = concatBytes(pieces);
      for (const bytes of [joined, writer.bytes(ending), compact(joined)]) {
        const records = [...new RecordingReader(bytes).records()];
        const read = records.map(({ entries, draws, check }) => ({ entries, draws, check }));
        expect(read).toEqual(expected);
        expect(records.at(-1).running).toEqual([999 + ticks.length, 5]);
      }
    }),
    { seed: 7, numRuns: 100 },
  );
});

test('ticks can be read in any order', async () => {
  const reader = new RecordingReader((await walk(20_000)).bytes);
  for (const tick of [19_999, 7, 8197, 8190, 14, 16_387]) {
    expect(reader.read(tick).entries[0].value.x).toBe(tick);
  }
});

test('the header is read from the first bytes alone', async () => {
  const { pieces } = await walk(100, { seed: 9, startTime: -5, params: { level: 2 } });
  const header = { formatVersion: 2, seed: 9, startTime: -5, params: { level: 2 } };
  expect(readHeader(pieces[0])).toMatchObject(header);
});

test('pieces come at least once a second, and finishing makes the file smaller', async () => {
  const { pieces, joined, bytes, run } = await walk(600);
  for (let count = 2; count < pieces.length; count++) {
    const verdict = await verify(walker, concatBytes(pieces.slice(0, count)));
    expect(verdict).toMatchObject({ status: 'incomplete', tick: (count - 2) * 60 });
  }
  expect(await verify(walker, joined)).toMatchObject({ status: 'match', result: run.state.x });
  expect(bytes.length).toBeLessThan(0.8 * joined.length);
});

test('pieces whose recorder never finished can be finished, unless their end is unchecked', async () => {
  const checked = await walk(9000);
  const closed = compact(concatBytes(checked.pieces.slice(0, -1)));
  expect(await verify(walker, closed)).toMatchObject({ status: 'match', ticks: 9000 });
  const unchecked = await walk(100, { checkEvery: 30 });
  const open = compact(concatBytes(unchecked.pieces.slice(0, -1)));
  expect(await verify(walker, open)).toMatchObject({ status: 'incomplete', ticks: 100 });
});

describe.each(['bytes', 'joined'])('a damaged file (%s)', (form) => {
  test('cut at any byte is incomplete or a named error', async () => {
    const file = (await walk(130))[form];
    const reached = new Set();
    for (let length = 0; length < file.length; length++) {
      const { status, message, tick } = await verify(walker, file.subarray(0, length));
      expect(status).toMatch(/^(incomplete|error)$/);
      expect(message).toMatch(/cut short|damaged|empty/);
      reached.add(tick);
    }
    expect(reached).toContain(130);
  });

  test('changed at any byte never matches', async () => {
    const file = (await walk(130))[form];
    for (let at = 0; at < file.length; at++) {
      for (const mask of [0x01, 0x80]) {
        const { status, message } = await verify(walker, file.with(at, file[at] ^ mask));
        expect(status).toMatch(/^(incomplete|error|rejected)$/);
        expect(message).toMatch(/cut short|damaged|not a retick|format version|at most/);
      }
    }
  });
});

test('a chunk that is missing, repeated or after the end is named', async () => {
  const chunks = chunksOf((await walk(200)).joined);
  const messageFor = async (list) => (await verify(walker, fileOf(list))).message;
  expect(await messageFor(chunks.toSpliced(2, 1))).toMatch('does not go on from tick 0');
  expect(await messageFor(chunks.toSpliced(2, 0, chunks[2]))).toMatch('does not go on');
  expect(
    await messageFor(
      chunks.toSpliced(
        chunks.findLastIndex(({ kind }) => kind === 2),
        1,
      ),
    ),
  ).toMatch('ticks are missing');
  expect(await messageFor([...chunks, chunks[1]])).toMatch('more bytes follow its end');
});

test('an unknown optional chunk is skipped, and an unknown required one is not', async () => {
  const chunks = chunksOf((await walk(100)).bytes);
  const adding = (kind) => fileOf(chunks.toSpliced(1, 0, { kind, payload: Uint8Array.of(1, 2) }));
  expect((await verify(walker, adding(200))).status).toBe('match');
  expect((await verify(walker, adding(100))).message).toMatch('unknown kind 100');
});
