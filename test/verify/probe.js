// A small game that misbehaves at tick 5 as its params say, but only where FAULTS is set.
import { existsSync } from 'node:fs';

const hoard = [];
let ticksOfThisInstance = 0;

const FAULTS = {
  hang() {
    if (existsSync('mended')) return;
    console.log(`hanging in ${process.pid}`);
    pause(Number.POSITIVE_INFINITY);
  },
  spin() {
    for (;;);
  },
  hangLater: () => setImmediate(FAULTS.hang).unref(),
  typedArrays() {
    for (;;) hoard.push(new Uint8Array(8_000_000).fill(1));
  },
  objects() {
    for (;;) hoard.push({ numbers: new Array(1000).fill(0.5) });
  },
  exit: () => process.exit(0),
  kill: () => process.kill(process.pid, 'SIGKILL'),
  drift: (state) => state.sum++,
  log: () => process.stdout.write('a line from the game\n'),
  pollute() {
    Array.prototype.polluted = 1;
  },
  polluteTyped() {
    Float32Array.prototype.polluted = 1;
  },
  chat: () => process.send?.('ready'),
  global() {
    globalThis.polluted = 1;
  },
  timer: () => setTimeout(() => process.exit(9), 0),
  rejection: () => Promise.reject(new Error('no sound card')),
};

function pause(ms) {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

export default {
  name: 'probe',
  setup() {
    if (!process.env.FAULTS) ticksOfThisInstance = 0;
    return { sum: 0, ticks: 0 };
  },
  update(state, { tick, params, random, inputs, local }) {
    state.ticks = ++ticksOfThisInstance;
    state.sum +=
      random.int(100) +
      inputs.length +
      ([].polluted ?? Float32Array.of().polluted ?? globalThis.polluted ?? 0);
    state.sum += local.bonus ?? 0;
    if (!process.env.FAULTS) return;
    if (params.pauseMs) pause(params.pauseMs);
    if (tick === 5) FAULTS[params.fault]?.(state);
  },
  result: ({ sum }) => ({ sum }),
};
