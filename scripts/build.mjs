// Builds dist/. Steps in generate/ write source before the compiler runs; steps in bundle/ follow it.
import { execSync } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, rmSync } from 'node:fs';

async function runSteps(name) {
  const folder = new URL(`${name}/`, import.meta.url);
  if (!existsSync(folder)) return;
  for (const step of readdirSync(folder).sort()) {
    if (step.endsWith('.mjs')) await import(new URL(step, folder));
  }
}

rmSync('dist', { recursive: true, force: true });
await runSteps('generate');
execSync('npx tsc -p .', { stdio: ['ignore', 2, 2] });
await runSteps('bundle');
chmodSync('dist/cli/main.js', 0o755);
