import { describe, expect, test } from 'vitest';
import { BlockWriter } from '../../src/format/block-writer.ts';
import { ByteWriter } from '../../src/format/bytes.ts';
import { splitEntry } from '../../src/format/entries.ts';
import { encodeHeader } from '../../src/format/header.ts';
import { writePacked } from '../../src/format/packing.ts';
import { RecordingWriter } from '../../src/format/recording-writer.ts';
import { asRecorded, decodeValue, encodeValue } from '../../src/format/values.ts';
import { record, verify } from '../../src/index.ts';
import { fileOf, HEADER } from '../support/files.js';

const MIB = 2 ** 20;
const idle = { setup: () => ({ ticks: 0 }), update: (state) => void state.ticks++ };
const header = { kind: 1, payload: encodeHeader(HEADER) };
const nested = (depth) => (depth === 0 ? 0 : [nested(depth - 1)]);

/** A block that claims columns of these sizes, and holds next to nothing. */
function claimedBlock(firstTick, tickCount, sizes) {
  const out = new ByteWriter().varint(firstTick).varint(tickCount).u32(0).u32(0);
  for (const size of sizes)
    out
      .varint(size)
      .varint(size - 1)
      .u8(0);
  return { kind: 2, payload: out.view() };
}

async function expectRejected(chunks, message) {
  const verdict = await verify(idle, fileOf(chunks), { checks: 'none' });
  expect(verdict).toMatchObject({ status: 'rejected', message: expect.stringMatching(message) });
}

describe.each([
  {
    limit: 'nested at most 256 deep',
    at: nested(256),
    past: nested(257),
    forged: (out) =>
      out
        .u8(9)
        .varint(1)
        .raw(encodeValue(nested(256))),
  },
  {
    limit: 'at most 1,000,000 parts',
    at: Array(999_999).fill(null),
    past: Array(1_000_000).fill(null),
    forged: (out) => out.u8(9).varint(1_000_000).raw(new Uint8Array(1_000_000)),
  },
  {
    limit: 'at most 4 KiB',
    at: { ['é'.repeat(2048)]: 1 },
    past: { ['é'.repeat(2049)]: 1 },
    forged: (out) => out.u8(10).varint(1).string('k'.repeat(4097)).u8(0),
  },
  {
    limit: 'BigInt may take at most 4 KiB',
    at: -(2n ** 32_768n - 1n),
    past: 2n ** 32_768n,
    forged: (out) => out.u8(7).string('f'.repeat(8193)),
  },
])('a value: $limit', ({ limit, at, past, forged }) => {
  test('is kept at the limit, and refused past it when writing and when reading', () => {
    expect(Buffer.compare(encodeValue(asRecorded(at)), encodeValue(at))).toBe(0);
    expect(() => encodeValue(past)).toThrow(limit);
    expect(() => decodeValue(forged(new ByteWriter()).view())).toThrow(limit);
  });
});

test('an input at the limit of depth replays', async () => {
  const run = await record(idle);
  expect(() => run.input({ type: 'command', data: nested(256) })).toThrow('256 deep');
  run.input({ type: 'command', data: nested(255) });
  run.step();
  expect(await verify(idle, run.finish())).toMatchObject({ status: 'match', ticks: 1 });
});

test('24 hours', async () => {
  const slow = { ...idle, ticksPerSecond: 1 / 1024 };
  const run = await record(slow);
  while (run.tick < 84) run.step();
  expect(() => run.step()).toThrow('at most 24 hours');
  expect(await verify(slow, run.finish())).toMatchObject({ status: 'match', ticks: 84 });
  await expectRejected([header, claimedBlock(0, 24 * 3600 * 60 + 2, [])], '24 hours');
});

test('1,000 ticks a second', async () => {
  expect((await record({ ...idle, ticksPerSecond: 1000 })).tick).toBe(0);
  await expect(record({ ...idle, ticksPerSecond: 1001 })).rejects.toThrow('1,000 ticks a second');
  const forged = new ByteWriter();
  writePacked(forged, encodeValue(Object.values({ ...HEADER, ticksPerSecond: 1e9 })), false);
  await expectRejected([{ kind: 1, payload: forged.view() }], '1,000 ticks a second');
});

describe('65,536 entries a tick', () => {
  test('the input past it is refused, and the rest replay', async () => {
    const run = await record(idle);
    for (let i = 0; i < 65_536; i++) run.input({ type: 'blur' });
    expect(() => run.input({ type: 'blur' })).toThrow('65,536');
    run.step();
    expect((await verify(idle, run.finish())).status).toBe('match');
  });

  test('a game that passes it ends the file before that tick, even if it hides the error', async () => {
    const greedy = {
      ...idle,
      update(_, ctx) {
        try {
          while (ctx.tick === 2) ctx.sync('more', () => 1);
        } catch {}
      },
    };
    const run = await record(greedy);
    run.step();
    expect(() => run.step()).toThrow('65,536');
    expect(await verify(greedy, run.finish())).toMatchObject({ status: 'incomplete', tick: 1 });
  });

  test('a file that passes it is rejected', async () => {
    const block = new BlockWriter(0);
    const entries = Array(65_537).fill(splitEntry({ kind: 'marker', name: '', value: 0 }));
    block.add({ entries, draws: 0, running: [0, 0], checked: true });
    await expectRejected([header, { kind: 2, payload: block.encode(true).payload }], '65,536');
  });
});

test('64 MiB a chunk', async () => {
  const half = splitEntry({ kind: 'sync', name: '', value: new Uint8Array(32 * MIB) });
  const writer = new RecordingWriter(HEADER);
  expect(() => writer.addTick([half, half], [0, 0])).toThrow('64 MiB');
  expect(writer.tick).toBe(-1);
  await expectRejected([header, claimedBlock(0, 1, [64 * MIB + 1])], '64 MiB');
  await expectRejected([header, claimedBlock(0, 1, [40 * MIB, 40 * MIB])], '64 MiB');
});

test('1 GiB in all', async () => {
  const blocks = Array.from({ length: 17 }, (_, tick) => claimedBlock(tick, 1, [64 * MIB]));
  await expectRejected([header, ...blocks], '1 GiB');
  const writer = new RecordingWriter(HEADER);
  // Really writing a gibibyte would take a minute.
  writer.sealedSize = 1023 * MIB;
  const small = splitEntry({ kind: 'sync', name: '', value: new Uint8Array(MIB / 4) });
  writer.addTick([small], [0, 0]);
  expect(() => writer.addTick([small, small, small, small], [0, 0])).toThrow('1 GiB');
});
