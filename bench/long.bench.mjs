// Peak memory to record and to verify six hours, each in a process of its own, beside an idle one.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import {
  appendFileSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { mousePlay, TICKS_PER_MINUTE } from './player-input.mjs';

const MINUTES = 6 * 60;
const CLI = join(import.meta.dirname, '../dist/cli/main.js');
const FOLLOWER = join(import.meta.dirname, 'follower.mjs');
const HARNESS = new URL('../test/garden/harness.js', import.meta.url);
const { GAME, MINUTE } = await import(HARNESS);

const folder = mkdtempSync(join(tmpdir(), 'retick-bench-'));
process.on('exit', () => rmSync(folder, { recursive: true }));
const inFolder = (name) => join(folder, name);

writeFileSync(
  inFolder('peak.cjs'),
  `process.on('exit', () => require('node:fs').appendFileSync(
    __dirname + '/peaks', process.resourceUsage().maxRSS + ' '));`,
);

/** Runs Node, and adds up the peaks of it and of any Node process that it starts. */
function measure(...args) {
  writeFileSync(inFolder('peaks'), '');
  const env = { ...process.env, NODE_OPTIONS: `--require ${JSON.stringify(inFolder('peak.cjs'))}` };
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: folder, env });
  assert.equal(status, 0, `${stdout}${stderr}`);
  const peaks = readFileSync(inFolder('peaks'), 'utf8').trim().split(' ').map(Number);
  return {
    stdout,
    processes: peaks.length,
    megabytes: (peaks.reduce((a, b) => a + b) * 1024) / 1e6,
  };
}

const idle = measure('--eval', '0').megabytes;
console.log(`an idle Node process: ${idle.toFixed(0)} MB`);

function report(what, { megabytes, processes }) {
  const spread = processes > 1 ? ` over ${processes} processes` : '';
  const ratio = (megabytes / idle).toFixed(1);
  console.log(`${what}: ${megabytes.toFixed(0)} MB${spread} (target: under 256), ${ratio}x idle`);
}

function reportVerify(game, file, ticks) {
  const measured = measure(CLI, 'verify', game, file, '--json');
  const verdict = JSON.parse(measured.stdout);
  assert.deepEqual([verdict.status, verdict.ticks], ['match', ticks]);
  report(
    `  retick verify of that ${(statSync(inFolder(file)).size / 1e6).toFixed(1)} MB file`,
    measured,
  );
}

const byBot = `
  import { writeFileSync } from 'node:fs';
  import { letBotPlay, startGarden } from ${JSON.stringify(HARNESS)};
  writeFileSync('garden.retick', letBotPlay(await startGarden(), ${MINUTES * MINUTE}).finish());`;
report('the garden, recorded by the library', measure('--input-type=module', '--eval', byBot));
reportVerify(GAME, 'garden.retick', MINUTES * MINUTE);

const player = mousePlay(7);
for (let minute = 0; minute < MINUTES; minute++) {
  let lines = '';
  for (let i = 1; i <= TICKS_PER_MINUTE; i++) {
    const tick = minute * TICKS_PER_MINUTE + i;
    for (const event of player.next().value) lines += `${JSON.stringify({ tick, ...event })}\n`;
  }
  appendFileSync(inFolder('mouse.jsonl'), lines);
}
const scripted = measure(CLI, 'record', FOLLOWER, '--script', 'mouse.jsonl', '-o', 'mouse.retick');
report('a mouse move on every tick, by retick record --script', scripted);
reportVerify(FOLLOWER, 'mouse.retick', MINUTES * TICKS_PER_MINUTE);
