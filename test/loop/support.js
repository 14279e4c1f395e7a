import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { launchPuppeteer } from '../../src/node/browsers/puppeteer.ts';
import { projectWith, ROOT, until } from '../support/cli.js';

/** A project in which retick, Vite and the test runners are installed. */
export function viteProject(files, copied) {
  const cwd = projectWith(files);
  for (const name of ['vite', 'vitest', 'phaser', '@playwright']) {
    symlinkSync(join(ROOT, 'node_modules', name), join(cwd, 'node_modules', name));
  }
  const isSource = (path) => !/node_modules|\.retick$/.test(path.slice(ROOT.length));
  if (copied) cpSync(join(ROOT, copied), cwd, { recursive: true, filter: isSource });
  return cwd;
}

/** Runs a package's command as a user's shell would, with none of this test run's settings. */
export function startTool(script, args, cwd) {
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(VITEST|NODE_ENV|TEST$)/.test(name)),
  );
  const child = spawn(process.execPath, [join(ROOT, 'node_modules', script), ...args], {
    cwd,
    env: { ...env, NO_COLOR: '1' },
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  const tool = { child, output: '' };
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (text) => (tool.output += text));
  tool.ended = once(child, 'close').then(([code]) => ({ code, output: tool.output }));
  return tool;
}

export async function startDevServer(cwd) {
  const vite = startTool(
    'vite/bin/vite.js',
    ['--host', '127.0.0.1', '--port', String(20_000 + (process.pid % 9000))],
    cwd,
  );
  vite.url = await urlOf(vite);
  return vite;
}

export function urlOf(vite) {
  return until(() => {
    if (vite.child.exitCode !== null) throw new Error(vite.output);
    return /http:\/\/(127|localhost)\S+/.exec(vite.output)?.[0];
  });
}

export async function openTab() {
  const browser = await launchPuppeteer('chromium');
  onTestFinished(() => browser.close());
  return browser.newPage();
}

export function edit(cwd, name, from, to) {
  const text = readFileSync(join(cwd, name), 'utf8');
  if (!text.includes(from)) throw new Error(`${name} does not hold ${from}`);
  writeFileSync(join(cwd, name), text.replace(from, to));
}

/** Waits, across loads of the page, until it or its overlay shows such a text. */
export function shown(page, pattern) {
  const texts =
    "document.body.innerText + (document.querySelector('retick-overlay')?.shadowRoot.lastChild.innerText ?? '')";
  return until(async () => pattern.exec(await page.evaluate(texts).catch(() => ''))?.[0]);
}

export async function press(page, label) {
  await (await page.waitForSelector(`>>> ::-p-text(${label})`)).click();
}
