// `query` on 30 minutes of the garden, beside one `verify` of the same file. Each is a whole command.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { mousePlay } from './player-input.mjs';

const ROOT = resolve(import.meta.dirname, '..');
const GAME = join(ROOT, 'examples/garden/game.ts');
const TICKS = 30 * 60 * 100;
const PEAK =
  'data:text/javascript,process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))';
const folder = mkdtempSync(join(tmpdir(), 'retick-bench-'));

function run(command, ...args) {
  const startedAt = performance.now();
  const { stdout, stderr, status } = spawnSync(
    process.execPath,
    ['--import', PEAK, join(ROOT, 'dist/cli/main.js'), command, GAME, ...args.map(String)],
    { cwd: folder, encoding: 'utf8', maxBuffer: 2 ** 30 },
  );
  if (status !== 0) throw new Error(stderr);
  const megabytes = Math.round(Number(/peak (\d+)/.exec(stderr)[1]) / 1024);
  return {
    seconds: (performance.now() - startedAt) / 1000,
    lines: stdout.split('\n').length - 1,
    megabytes,
  };
}

const hand = mousePlay(1);
const events = Array.from({ length: TICKS }, (_, index) =>
  hand.next().value.map((event) => ({ tick: index + 1, ...event })),
);
writeFileSync(
  join(folder, 'moves.jsonl'),
  events
    .flat()
    .map((event) => JSON.stringify(event))
    .join('\n'),
);
run('record', '--script', 'moves.jsonl', '--seed', 1, '-o', 'long.retick');

const line =
  readFileSync(GAME, 'utf8')
    .split('\n')
    .findIndex((text) => /^\s+state\.tick = /.test(text)) + 1;
const verify = run('verify', 'long.retick');
console.log(`verify, ${TICKS} ticks: ${verify.seconds.toFixed(1)} s`);
for (const asked of [
  ['state.field.glow', '--changes'],
  ['state.tick', '--changes', '--to', TICKS / 10],
  ['state.tick', '--changes'],
  ['ctx.tick', '--line', `game.ts:${line}`],
]) {
  const { seconds, lines, megabytes } = run('query', 'long.retick', ...asked);
  console.log(
    `${asked.join(' ')}: ${(seconds / verify.seconds).toFixed(2)} times verify, ${lines} answers, ${megabytes} MB`,
  );
}
rmSync(folder, { recursive: true });
