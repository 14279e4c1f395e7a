// `minimize` on 40 minutes of mouse play, whose crash needs three key presses.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { mousePlay, TICKS_PER_MINUTE } from './player-input.mjs';

const CLI = resolve(import.meta.dirname, '../dist/cli/main.js');
const TICKS = 40 * TICKS_PER_MINUTE;
const KEYS = { 20000: 'q', 50000: 'x', 80000: 'w', 110000: 'q', [TICKS]: 'e' };
const GAME = `export default {
  setup: (ctx) => ({ dialled: '', moths: Array.from({ length: 50 }, () => ({ x: ctx.random.int(1280), y: 0 })), lamp: { x: 0, y: 0 } }),
  update(state, ctx) {
    for (const input of ctx.inputs) {
      if (input.type === 'pointermove') state.lamp = { x: input.x, y: input.y };
      if (input.type === 'keydown' && 'qwe'[state.dialled.length] === input.key) state.dialled += input.key;
    }
    for (const moth of state.moths) {
      moth.x += (state.lamp.x - moth.x) / 50 + ctx.random.float();
      moth.y += (state.lamp.y - moth.y) / 50;
    }
    if (state.dialled === 'qwe') throw new Error('The door fell off');
  },
};`;

const cwd = mkdtempSync(join(tmpdir(), 'retick-bench-'));
function run(command, ...args) {
  const startedAt = performance.now();
  const { stdout } = spawnSync(process.execPath, [CLI, command, 'game.js', ...args, '--json'], {
    cwd,
    encoding: 'utf8',
  });
  return { ...JSON.parse(stdout), seconds: (performance.now() - startedAt) / 1000 };
}

const hand = mousePlay(1);
const lines = Array.from({ length: TICKS }, (_, index) => {
  const key = KEYS[index + 1];
  const events = [
    ...hand.next().value,
    ...(key ? [{ type: 'keydown', code: `Key${key.toUpperCase()}`, key }] : []),
  ];
  return events.map((event) => JSON.stringify({ tick: index + 1, ...event }));
});
writeFileSync(join(cwd, 'game.js'), GAME);
writeFileSync(join(cwd, 'moves.jsonl'), lines.flat().join('\n'));
run('record', '--script', 'moves.jsonl', '--seed', '1', '-o', 'long.retick');
const verify = run('verify', 'long.retick');
const { before, after, reruns, seconds } = run('minimize', 'long.retick');
console.log(
  `${before.events} events in ${before.seconds} s became ${after.events} in ${after.seconds.toFixed(2)} s`,
);
console.log(
  `${reruns} reruns in ${seconds.toFixed(1)} s, ${(seconds / verify.seconds).toFixed(1)} times one verify`,
);
rmSync(cwd, { recursive: true });
