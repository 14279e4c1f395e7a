// Written against the first release, which printed output.json. Neither may change.
import { attachInput, defineGame, play, readHeader, record, verify } from 'retick';
import { DmoReader, MTRand, readDmo, writeDmo } from 'retick/dmo';
import { luaGame } from 'retick/lua';

const saved = new Map([['best', '3']]);
const game = defineGame({
  name: 'dice',
  version: '1',
  ticksPerSecond: 30,
  sounds: { roll: { durationMs: 100 } },
  setup: (ctx) => ({ total: Number(ctx.storage.get('best')), hour: 0, sounding: 0, wave: 0 }),
  update(state, ctx) {
    for (const input of ctx.inputs) {
      if (input.type !== 'command') continue;
      state.total += Number(input.data) + ctx.random.int(6) + ctx.random.stream('luck').int(3);
      ctx.audio.play('roll');
      ctx.marker(`roll ${ctx.tick}`);
    }
    state.wave += Math.sin(Math.random());
    state.sounding += Number(ctx.audio.isPlaying('roll'));
    state.hour = ctx.clock.local().hour;
    ctx.storage.set('best', String(state.total));
  },
  result: (state) => ({ ...state }),
});

const pieces: Uint8Array[] = [];
const run = await record(game, {
  seed: 7,
  startTime: new Date(0),
  params: { level: 2 },
  checkEvery: 2,
  onChunk: (piece) => void pieces.push(piece),
  host: {
    audio: false,
    zone: { name: 'Here', offsetAt: () => 7_200_000 },
    storage: {
      get: (key) => saved.get(key) ?? null,
      set: (key, value) => void saved.set(key, value),
      remove: (key) => void saved.delete(key),
      keys: () => [...saved.keys()],
    },
  },
});
while (run.tick < 90) {
  if (run.tick % 30 === 4) run.input({ type: 'command', data: run.tick });
  run.step();
  run.draw();
}
const hash = run.hash();
const bytes = run.finish();

const replay = await play(game, bytes, { checks: 'all' });
await replay.seek(40);
const halfway = { ...replay.state };
while (!replay.done) replay.step();

const rules = { expect: { seed: 7 }, allow: ['storage:best', 'zone'], maxTicks: 90, strict: true };
const { status, ticks, result, inputDigest, journal } = await verify(game, bytes, rules);
const other = await verify({ ...game, update() {} }, bytes);
const refusal = await play({ ...game, name: 'chess' }, bytes).catch((error) => error);
const { formatVersion: _, ...header } = readHeader(bytes);

const source = `function setup() return { total = 0 } end
  function update(state) state.total = state.total + math.random(6) end
  function result(state) return state.total end`;
const counter = luaGame({ name: 'count', entry: 'main.lua', files: { 'main.lua': source } });
const counting = await record(counter, { seed: 7 });
while (counting.tick < 50) counting.step();

const demo = writeDmo({
  header: { version: 6, seed: 5, startTime: 0, tzOffset: 0, productVersion: '1', markers: [], lengthTicks: 9 },
  commands: [{ tick: 3, op: 'mousePosition', x: 4, y: 5 }],
});

console.log(
  JSON.stringify({
    header,
    saved: saved.get('best'),
    hasPieces: pieces.length > 0,
    replay: [halfway, replay.length, replay.markers, replay.hash() === hash, replay.verdict?.status],
    verdict: { status, ticks, result, inputDigest, journal },
    other: [other.status, other.tick],
    tooLong: (await verify(game, bytes, { maxTicks: 10 })).status,
    refusal: refusal instanceof Error,
    lua: [counting.state.read(), (await verify(counter, counting.finish())).result],
    demo: [Array.from(demo), readDmo(demo).commands, new MTRand(5).next()],
    others: [typeof attachInput, typeof DmoReader],
  }),
);
