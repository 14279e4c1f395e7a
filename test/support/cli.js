import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';

export const ROOT = resolve(import.meta.dirname, '../..');
export const CLI = join(ROOT, 'dist/cli/main.js');

const LIBRARIES = '@dimforge @reduxjs bitecs immer miniplex planck rot-js seedrandom'.split(' ');

/** A folder with these files in it, which is removed when the test ends. */
export function scratch(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'retick-test-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
  return folder;
}

/** A scratch folder in which retick and the libraries that it is tested with are installed. */
export function projectWith(files) {
  const cwd = scratch({ 'package.json': '{ "type": "module" }', ...files });
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(ROOT, join(cwd, 'node_modules/retick'));
  for (const name of LIBRARIES) {
    symlinkSync(join(ROOT, 'node_modules', name), join(cwd, 'node_modules', name));
  }
  return cwd;
}

/** Under a random seed, 1 run in 256 would report a planted fault a tick late. */
function seeded(args) {
  const hasSeed = args.some((arg) => arg === '--seed' || /\.dmo$/i.test(arg));
  return args[0] === 'record' && !hasSeed ? [...args, '--seed', '1'] : args;
}

/** Starts the built command. `ended` gives its exit code and output; `json` is stdout by line. */
export function startRetick(args, { cwd = ROOT, env = {} } = {}) {
  const child = spawn(process.execPath, [CLI, ...seeded(args.map(String))], {
    cwd,
    env: { ...process.env, ...env },
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  const ended = once(child, 'close').then(([code]) => ({
    code,
    ...output,
    get json() {
      return output.stdout.split('\n').filter(Boolean).map(JSON.parse);
    },
  }));
  const url = () =>
    until(() => {
      if (child.exitCode !== null) throw new Error(`retick ended early: ${output.stderr}`);
      return /http:\/\/127\.0\.0\.1:\d+[^\s"]*/.exec(output.stdout)?.[0];
    });
  return { child, output, ended, url };
}

export function retick(args, options) {
  return startRetick(args, options).ended;
}

/** Polls until `look` gives something. The test's own time limit ends the wait. */
export async function until(look) {
  for (;;) {
    const found = await look();
    if (found) return found;
    await new Promise((wake) => setTimeout(wake, 25));
  }
}
