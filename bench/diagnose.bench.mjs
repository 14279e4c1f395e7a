// Diagnosing a fault in the last minute of a long skirmish, beside one verify of the same file.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { record } from '../dist/index.js';
import { bundleGame } from '../dist/node/build/bundle.js';
import { loaderFor } from '../dist/node/build/load-bundle.js';

const MINUTES = Number(process.env.MINUTES ?? 30);
const TICKS_PER_MINUTE = 3600;
const CLI = join(import.meta.dirname, '../dist/cli/main.js');
const GAME = join(import.meta.dirname, '../examples/skirmish/game.ts');

const folder = mkdtempSync(join(tmpdir(), 'retick-bench-'));
process.on('exit', () => rmSync(folder, { recursive: true }));
const [peak, probe] = ['peak', 'probe.cjs'].map((name) => join(folder, name));
writeFileSync(
  probe,
  `process.on('exit', () => require('node:fs').writeFileSync(
    ${JSON.stringify(peak)}, String(process.resourceUsage().maxRSS)));`,
);

/** A diagnosis takes one process, so that process's peak is all of its memory. */
function measure(command, file) {
  const start = performance.now();
  const { stdout } = spawnSync(process.execPath, [
    '--require',
    probe,
    CLI,
    command,
    GAME,
    file,
    '--json',
  ]);
  const seconds = (performance.now() - start) / 1000;
  return {
    verdict: JSON.parse(stdout),
    seconds,
    megabytes: (readFileSync(peak, 'utf8') * 1024) / 1e6,
  };
}

/** Draws 30 frames a second, and sends the blue army somewhere new every five seconds. */
async function recordFault(ticks, faultFrom) {
  const methods =
    'fillRect fillText save restore translate rotate beginPath arc fill moveTo lineTo stroke';
  const context = Object.fromEntries(methods.split(' ').map((name) => [name, () => {}]));
  const canvas = { getContext: () => context };
  const params = { fault: true, faultFrom };
  const run = await record(loaderFor(await bundleGame(GAME)), { seed: 1, params });
  while (run.tick < ticks) {
    const turn = run.tick / 300;
    if (turn > 0 && turn % 1 === 0) {
      run.input({ type: 'pointerdown', x: (turn * 337) % 800, y: (turn * 211) % 600, button: 0 });
    }
    run.step();
    if (run.tick % 2 === 0) run.draw(canvas);
  }
  const file = join(folder, `${ticks}.retick`);
  writeFileSync(file, run.finish());
  return file;
}

const short = measure('diagnose', await recordFault(300, 0));
assert.ok(short.verdict.tick === 9 && short.verdict.findings[0].proven);
console.log(`the fault at tick 9: diagnosed in ${short.seconds.toFixed(1)} s (target: 10 s)`);

const ticks = MINUTES * TICKS_PER_MINUTE;
const file = await recordFault(ticks, ticks - TICKS_PER_MINUTE / 2);
const [verify, diagnose] = [measure('verify', file), measure('diagnose', file)];
assert.ok(diagnose.verdict.tick > ticks - TICKS_PER_MINUTE && diagnose.verdict.findings[0].proven);
const ratio = (diagnose.seconds / verify.seconds).toFixed(1);
console.log(
  `a fault at tick ${diagnose.verdict.tick} of ${MINUTES} minutes: verify ${verify.seconds.toFixed(1)} s, ` +
    `diagnose ${diagnose.seconds.toFixed(1)} s: ${ratio}x (target: 10x), ` +
    `in ${diagnose.megabytes.toFixed(0)} MB (target: 1,000 MB)`,
);
