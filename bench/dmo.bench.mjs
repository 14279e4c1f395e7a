// File size beside .dmo for the same input, and how the time to read a .dmo grows with its size.
import { deflateRawSync } from 'node:zlib';
import { DmoReader, MTRand, readDmo, writeDmo } from '../dist/dmo.js';
import { record, verify } from '../dist/index.js';
import { dmoScript } from '../dist/node/scripts/dmo-script.js';

const MINUTES = 10;
const TICKS = MINUTES * 60 * 100;
const MEGABYTES = (process.env.DMO_MEGABYTES ?? '5,10,25,50').split(',').map(Number);
const MAX_GROWTH = 1.5;
const HEADER = {
  version: 6,
  seed: 1,
  startTime: 1784505600,
  tzOffset: 0,
  productVersion: '',
  markers: [],
  lengthTicks: TICKS,
};

/** Five key events a second, among six keys. */
function* keyboard(random) {
  for (let tick = 0; tick < TICKS - 60; tick += random.intBetween(5, 35)) {
    const key = [37, 38, 39, 40, 32, 88][random.int(6)];
    yield { tick, op: 'keyDown', key };
    tick += random.intBetween(5, 35);
    yield { tick, op: 'keyUp', key };
  }
}

/** A hand that goes from target to target with a slight tremor, clicks, and rests a while. */
function* mouse(random, longestRest) {
  let [x, y] = [0, 0];
  for (let tick = 0; tick < TICKS - 400; tick += random.int(longestRest + 1)) {
    const [fromX, fromY, toX, toY] = [x, y, random.intBetween(5, 795), random.intBetween(5, 595)];
    const steps = random.intBetween(40, 90);
    for (let step = 1; step <= steps; step++, tick++) {
      const share = (1 - Math.cos((Math.PI * step) / steps)) / 2;
      const along = (from, to) =>
        Math.max(0, Math.round(from + (to - from) * share + random.float()));
      const [dx, dy] = [along(fromX, toX) - x, along(fromY, toY) - y];
      [x, y] = [x + dx, y + dy];
      if (Math.max(Math.abs(dx), Math.abs(dy)) > 31) yield { tick, op: 'mousePosition', x, y };
      else if (dx !== 0 || dy !== 0) yield { tick, op: 'mouseDelta', dx, dy };
    }
    yield { tick, op: 'mouseButton', down: true, button: 1 };
    tick += random.intBetween(5, 12);
    yield { tick, op: 'mouseButton', down: false, button: 1 };
  }
}

const game = {
  name: 'counter',
  ticksPerSecond: 100,
  setup: () => ({ ticks: 0, inputs: 0 }),
  update(state, ctx) {
    state.ticks++;
    state.inputs += ctx.inputs.length;
  },
  result: (state) => state.inputs,
};

async function recordedSize(dmo, checkEvery) {
  const {
    events: [...events],
    ticks,
    seed,
    startTime,
    zone,
  } = dmoScript(dmo);
  const run = await record(game, { seed, startTime, checkEvery, host: { zone } });
  for (let next = 0; run.tick < ticks; run.step()) {
    while (events[next]?.tick === run.tick + 1) run.input(events[next++].event);
  }
  const bytes = run.finish();
  const { status, result } = await verify(game, bytes);
  if (status !== 'match' || result !== events.length) throw new Error('Input was lost.');
  return bytes.length;
}

console.log(`KB a minute, for ${MINUTES} minutes of scripted input at 100 ticks a second`);
const plays = {
  'keyboard, 5 events a second': [...keyboard(new MTRand(1))],
  'mouse, with rests': [...mouse(new MTRand(2), 300)],
  'mouse, continuous': [...mouse(new MTRand(3), 0)],
};
const sizes = {};
for (const [name, commands] of Object.entries(plays)) {
  const dmo = writeDmo({ header: HEADER, commands });
  const rate = (bytes) => (bytes / 1000 / MINUTES).toFixed(2);
  const beside = (bytes) => `${rate(bytes)} (${(bytes / dmo.length).toFixed(2)}x)`;
  sizes[name] = {
    '.dmo': rate(dmo.length),
    '.dmo, deflated': beside(deflateRawSync(dmo, { level: 9 }).length),
    'no checks': beside(await recordedSize(dmo, 0)),
    'a check a second': beside(await recordedSize(dmo, 100)),
    'a check a tick': beside(await recordedSize(dmo, 1)),
  };
}
console.table(sizes);

/** The commands repeated up to this size. Eight copies end on a whole byte, so they can be tiled. */
function demoOfSize(commands, megabytes) {
  const period = commands.at(-1).tick;
  const copies = Array.from({ length: 8 }, (_, copy) =>
    commands.map((command) => ({ ...command, tick: command.tick + copy * period })),
  );
  const bytes = writeDmo({ header: HEADER, commands: copies.flat() });
  const { streamOffset } = new DmoReader(bytes);
  const stream = bytes.subarray(streamOffset);
  const tiles = Array(Math.round((megabytes * 1e6) / stream.length)).fill(stream);
  return Buffer.concat([bytes.subarray(0, streamOffset), ...tiles]);
}

function cpuMs(work) {
  globalThis.gc?.();
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

function readThrough(bytes) {
  const reader = new DmoReader(bytes);
  for (const _ of reader);
  if (bytes.length - reader.streamOffset !== reader.streamBits / 8)
    throw new Error('Bits were lost.');
}

console.log(
  `\nReading: ms of CPU for each MB. Target: the largest within ${MAX_GROWTH}x of the smallest`,
);
const moves = plays['mouse, continuous'].slice(0, 5000);
const saves = [{ tick: 1, op: 'fileRead', ok: true, data: 'c3'.repeat(10_000) }];
// The case that fills the heap comes last, or the others would pay for clearing it.
const cases = {
  'embedded files, readDmo': [saves, readDmo],
  'mouse commands, DmoReader': [moves, readThrough],
  'mouse commands, readDmo': [moves, readDmo],
};
const times = {};
for (const [name, [commands, read]] of Object.entries(cases)) {
  read(demoOfSize(commands, 1));
  const rates = MEGABYTES.map((megabytes) => {
    const bytes = demoOfSize(commands, megabytes);
    return cpuMs(() => read(bytes)) / (bytes.length / 1e6);
  });
  const growth = rates.at(-1) / rates[0];
  times[name] = {
    ...Object.fromEntries(rates.map((rate, i) => [`${MEGABYTES[i]} MB`, Number(rate.toFixed(1))])),
    growth: `${growth.toFixed(2)}x, ${growth <= MAX_GROWTH ? 'met' : 'missed'}`,
  };
}
console.table(times);
