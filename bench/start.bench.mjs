// How long `retick verify` of one short file takes, beside Node's own start.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { race } from './measure.mjs';

const CLI = join(import.meta.dirname, '../dist/cli/main.js');
const GAME = `export default {
  setup: () => ({ sum: 0 }),
  update(state, ctx) { state.sum += ctx.random.int(6); },
};`;

const cwd = mkdtempSync(join(tmpdir(), 'retick-bench-'));
const node = (...args) => execFileSync(process.execPath, args, { cwd });
writeFileSync(join(cwd, 'game.js'), GAME);
node(CLI, 'record', 'game.js', '--ticks', '600', '-o', 'a.retick');
const { bare, verify } = race(
  { bare: () => node('-e', '0'), verify: () => node(CLI, 'verify', 'game.js', 'a.retick') },
  { calls: 1 },
);
rmSync(cwd, { recursive: true });
const ms = (time) => `${(time / 1000).toFixed(0)} ms`;
console.log(`verify: ${ms(verify)}; bare Node: ${ms(bare)}; ${(verify / bare).toFixed(1)}x`);
if (process.env.NODE_EXTRA_CA_CERTS) console.log('NODE_EXTRA_CA_CERTS slows the start of both.');
