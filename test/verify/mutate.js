// Damages recordings, snapshots and demos in ways that get past their checksums.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ByteReader, ByteWriter, concatBytes } from '../../dist/format/bytes.js';
import {
  ChunkKind,
  chunksFrom,
  encodeChunk,
  PREAMBLE,
  readChunks,
} from '../../dist/format/container.js';
import { readPacked, unpack, writePacked } from '../../dist/format/packing.js';
import { record, verify } from '../../dist/index.js';
import { bundleGame } from '../../dist/node/build/bundle.js';
import { loaderFor } from '../../dist/node/build/load-bundle.js';
import { memorySaves } from '../../dist/sources/saves.js';

const DEMOS = join(import.meta.dirname, '../vectors/dmo');
const VERSION_1 = join(import.meta.dirname, '../fixtures/v1/module');
const SNAPSHOT_PREAMBLE_BYTES = 8;
const EDGE_BYTES = [0, 1, 8, 9, 10, 11, 0x7f, 0x80, 0xfe, 0xff];
const EDGE_NUMBERS = [0, 255, 65_537, 2 ** 24, 2 ** 26, 2 ** 31, 2 ** 32 - 1, 2 ** 53 - 1];
const EVERY_KIND = {
  numbers: [-0, Number.NaN, 1.5, -7, 2 ** 40, 12n],
  text: 'caf\u00e9 \ud800',
  nested: { map: new Map([['key', new Set([null, undefined, true])]]), date: new Date(5) },
  binary: [Float32Array.of(1, 2), new ArrayBuffer(3)],
};
const INPUTS = [
  { type: 'keydown', code: 'Space', key: ' ' },
  { type: 'pointermove', x: 10, y: 20.5, button: 0 },
  { type: 'gamepad', index: 0, connected: true, buttons: [0, 1], axes: [0.5] },
  { type: 'text', text: 'hello' },
  { type: 'command', data: EVERY_KIND },
];

/** Uses every kind of journal entry, so that every decoder has something to get wrong. */
const game = {
  name: 'mutant',
  ticksPerSecond: 8,
  setup: (ctx) => ({ luck: ctx.random.int(1000), seen: [] }),
  update({ seen }, ctx) {
    const uses = [
      () => ctx.storage.get('save'),
      () => ctx.storage.set('save', EVERY_KIND),
      () => ctx.storage.keys(),
      () => ctx.files.write('notes', 'some text'),
      () => ctx.files.read('notes'),
      () => ctx.sync('outside', () => EVERY_KIND),
      () => ctx.task('later', async () => [1, 2]),
      () => ctx.clock.local().day,
      () => (1234.5).toLocaleString(),
      () => ctx.assert('count', seen.length),
      () => ctx.marker('wave'),
    ];
    seen.push(...ctx.inputs, uses[ctx.tick % uses.length]());
    if (ctx.tick === ctx.params?.throwAt) throw new Error('planted');
  },
  result: ({ luck, seen }) => [luck, seen.length],
};

async function recordingsWith(options) {
  const pieces = [];
  const onChunk = (piece) => pieces.push(piece);
  const host = { ...memorySaves(), zone: { name: 'fixed', offsetAt: () => 3_600_000 } };
  const run = await record(game, { seed: 1, startTime: 0, host, onChunk, ...options });
  while (run.tick < 24 && !run.done) {
    await new Promise((resolve) => setImmediate(resolve));
    run.input(INPUTS[run.tick % INPUTS.length]);
    if (run.tick % 3 === 0) run.draw();
    try {
      run.step();
    } catch {
      // The crash is part of the recording.
    }
  }
  const finished = run.finish();
  return [finished, concatBytes(pieces)].map((bytes) => ({ game, bytes, result: run.result() }));
}

async function version1Recordings() {
  const game = loaderFor(await bundleGame(join(VERSION_1, 'game.js')));
  const recordings = [];
  for (const name of ['crashed', 'cut-short', 'finished']) {
    const bytes = readFileSync(join(VERSION_1, `${name}.retick`));
    recordings.push({ game, bytes, result: (await verify(game, bytes)).result });
  }
  return recordings;
}

class Unit {
  friend = this;
  carried = structuredClone(EVERY_KIND);
}

/** Its state has each kind of thing that a snapshot can hold. */
const travelling = {
  types: { Unit: { class: Unit } },
  sounds: { hum: { durationMs: 900 } },
  setup: () => ({ units: [], pattern: /a/g, last: new Error('lost'), [Symbol.for('key')]: 1 }),
  update({ units }, ctx) {
    if (ctx.tick < 3) units.push(new Unit());
    units[0].luck = ctx.random.int(9) + ctx.audio.play('hum');
  },
};

async function snapshots() {
  const run = await record(travelling, { seed: 1, startTime: 0 });
  return [1, 2, 3].map(() => {
    run.step();
    return { game: travelling, bytes: run.snapshot(), hash: run.hash() };
  });
}

/** Whole files to start from. */
export async function originals() {
  const variants = [
    { params: EVERY_KIND },
    { checkEvery: 5 },
    { params: { throwAt: 20 } },
    { checkBudget: 1e-9, onWarning() {} },
    { keepMinutes: 0.02 },
  ];
  const retick = [];
  for (const options of variants) retick.push(...(await recordingsWith(options)));
  const demos = readdirSync(DEMOS).filter((name) => name.endsWith('.dmo'));
  return {
    'version 1': await version1Recordings(),
    'version 2': retick,
    snapshot: await snapshots(),
    dmo: demos.sort().map((name) => ({ bytes: readFileSync(join(DEMOS, name)) })),
  };
}

/** One to three edits. `below(n)` draws a whole number under n. */
export function mutateBytes(original, below) {
  const pick = (list) => list[below(list.length)];
  let bytes = [...original];
  for (let edits = 1 + below(3); edits > 0; edits--) {
    const at = below(bytes.length + 1);
    const span = 1 + below(8);
    const edge = pick(EDGE_NUMBERS);
    const piece = bytes.slice(at, at + span);
    const [removed, added] = pick([
      [1, [bytes[at] ^ (1 << below(8))]],
      [1, [below(256)]],
      [1, [pick(EDGE_BYTES)]],
      [1, [bytes[at] + pick([-1, 1])]],
      [1, new ByteWriter().varint(edge).view()],
      [4, new ByteWriter().u32(edge).view()],
      [span, []],
      [bytes.length, []],
      [
        0,
        Array(pick([1, 2, 300]))
          .fill(piece)
          .flat(),
      ],
    ]);
    bytes = [...bytes.slice(0, at), ...added, ...bytes.slice(at + removed)];
  }
  return Uint8Array.from(bytes);
}

/** Edits one column once it is inflated, and packs the chunk again with true lengths. */
function mutateColumn({ kind, payload }, below) {
  const input = new ByteReader(payload);
  if (kind === ChunkKind.block) {
    input.varint();
    input.varint();
    input.raw(8);
  }
  const out = new ByteWriter().raw(payload.subarray(0, input.offset));
  const columns = [];
  while (input.remaining > 0) columns.push(unpack(readPacked(input)));
  // Values and templates fill the longest column, and have the most ways to be wrong.
  const longest = columns.reduce(
    (best, each, i) => (each.length > columns[best].length ? i : best),
    0,
  );
  const chosen = below(2) === 0 ? longest : below(columns.length);
  columns[chosen] = mutateBytes(columns[chosen], below);
  for (const column of columns) writePacked(out, column, below(4) === 0);
  return out.view();
}

export function mutateRecording(bytes, below) {
  const chunks = [...readChunks(bytes)];
  const at = below(chunks.length);
  const chunk = chunks[at];
  const way = below(20);
  if (way === 0) chunks.splice(at, 1);
  else if (way === 1) chunks.splice(below(chunks.length + 1), 0, chunk);
  else if (way === 2) chunk.kind = [0, 1, 2, 3, 4, 5, 6, 128, 255][below(9)];
  else if (chunk.kind === ChunkKind.start && way > 6) chunk.payload = mutateStart(chunk, below);
  else if (way < 7 || [ChunkKind.end, ChunkKind.interval].includes(chunk.kind))
    chunk.payload = mutateBytes(chunk.payload, below);
  else chunk.payload = mutateColumn(chunk, below);
  const preamble = bytes.subarray(0, PREAMBLE.length);
  return concatBytes([preamble, ...chunks.map(({ kind, payload }) => encodeChunk(kind, payload))]);
}

function mutateStart({ payload }, below) {
  const input = new ByteReader(payload);
  input.varint();
  input.raw(8);
  return concatBytes([
    payload.subarray(0, input.offset),
    mutateSnapshot(input.raw(input.remaining), below),
  ]);
}

export function mutateSnapshot(bytes, below) {
  const [{ kind, payload }] = chunksFrom(bytes, SNAPSHOT_PREAMBLE_BYTES);
  const contents = unpack(readPacked(new ByteReader(payload)));
  // The generator's 2,500 bytes, in the middle, would take most of the edits.
  const from = [0, Math.max(0, contents.length - 1200), Math.max(0, contents.length - 400)][
    below(3)
  ];
  const to = from === 0 && below(2) === 0 ? 300 : contents.length;
  const edited = mutateBytes(contents.subarray(from, to), below);
  const out = new ByteWriter();
  writePacked(out, concatBytes([contents.subarray(0, from), edited, contents.subarray(to)]), false);
  return concatBytes([bytes.subarray(0, SNAPSHOT_PREAMBLE_BYTES), encodeChunk(kind, out.view())]);
}
