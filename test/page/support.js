import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, onTestFinished } from 'vitest';
import { toJson } from '../../src/format/json.ts';
import { RecordingReader } from '../../src/format/recording-reader.ts';
import { launchPuppeteer } from '../../src/node/browsers/puppeteer.ts';
import { openGame } from '../../src/node/games/open-game.ts';
import { serve } from '../../src/node/http/server.ts';
import { recordInBrowser } from '../../src/node/serve/game-server.ts';
import { rerunWith } from '../../src/run/rerun.ts';
import { verifyWith } from '../../src/run/verify.ts';
import { ROOT } from '../support/cli.js';

export { PIXEL } from './games/assemble.js';

/** In the player: the window of the copy of the game that is on show. */
export const SHOWN_GAME = "document.querySelector('iframe:not(.unseen)').contentWindow";

export function html(body, script = '') {
  return `<!doctype html>\n<html><head><meta charset="utf-8"></head>\n<body>${body}\n<script>${script}</script></body></html>`;
}

/** Everything that a file holds, as text to search. */
export function decoded(bytes) {
  const reader = new RecordingReader(bytes);
  const entries = [...reader.records()].flatMap((record) => record.entries);
  return toJson([reader.header, entries]);
}

/** Waits in the page for a condition on the game's state. */
export function reach(page, condition) {
  return page.waitForFunction(`(() => { try { return ${condition}; } catch {} })()`, {
    polling: 20,
    timeout: 90_000,
  });
}

/** Ends the recording of a page that has the script tag, and returns its file. */
export async function stopRecording(page) {
  return Uint8Array.from(await page.evaluate('retick.stop().then((file) => [...file])'));
}

/**
 * One folder of pages, with one browser that records and one of each engine that replays. Browsers
 * are slow to start, so a test file shares them. Every page keeps what is watched in `state`.
 */
export function workshop() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'retick-pages-')));
  const target = { path: join(root, 'site'), watch: 'state' };
  const open = () => openGame(target.path, target);
  const replayers = new Map();
  let launching;
  let takes = 0;
  const place = (name) => {
    const path = join(target.path, name);
    mkdirSync(dirname(path), { recursive: true });
    return path;
  };
  const write = (files) => {
    for (const [name, contents] of Object.entries(files)) writeFileSync(place(name), contents);
  };
  write({ 'index.html': '' });
  afterAll(async () => {
    for (const replayer of replayers.values()) await (await replayer).close();
    await (await launching)?.close();
    rmSync(root, { recursive: true, force: true });
  });

  /** In another time zone and at another size than any replay. Each port has its own storage. */
  async function newTab() {
    launching ??= launchPuppeteer('chromium', { TZ: 'Asia/Kolkata' });
    const page = await (await launching).newPage();
    await page.setViewport({ width: 640, height: 480 });
    return page;
  }

  /** The first tab is the browser's own, and keeps it open. */
  async function closeTabs() {
    const [, ...tabs] = (await (await launching)?.pages()) ?? [];
    await Promise.all(tabs.map((tab) => tab.close().catch(() => {})));
  }

  async function record(play = () => {}, { before, query = '' } = {}) {
    const page = await newTab();
    const stop = new AbortController();
    const output = join(root, `${++takes}.retick`);
    const said = [];
    let recorded;
    let failure;
    const onListening = (url) => {
      const session = async () => {
        await before?.(page);
        await page.goto(url + query);
        await play(page, url);
      };
      session()
        .catch((error) => (failure = error))
        .finally(() => stop.abort());
    };
    const onRecorded = (outcome) => (recorded = outcome);
    const say = (line) => said.push(line);
    await recordInBrowser(await open(), {
      onGameError: (error) => say(`Warning: ${error.message}`),
      port: 0,
      signal: stop.signal,
      options: { seed: 1 },
      destination: { output },
      onListening,
      onRecorded,
      say,
    });
    await closeTabs();
    if (failure) throw failure;
    return { ...recorded, bytes: readFileSync(recorded.file), said: said.join('\n') };
  }

  /** Opens the folder as a deployed site, which has a copy of retick-page.js and no server of ours. */
  async function visitDeployed({ path = '', handle = () => {} } = {}) {
    copy(join(ROOT, 'dist/retick-page.js'), 'retick-page.js');
    const site = await serve({ handle, root: target.path });
    onTestFinished(() => site.close());
    const page = await newTab();
    onTestFinished(closeTabs);
    const said = [];
    page.on('console', (message) => said.push(message.text()));
    await page.goto(site.url + path);
    return { page, said };
  }

  function replayer(engine) {
    if (!replayers.has(engine)) {
      replayers.set(
        engine,
        open().then((game) => game.startReplayer(engine)),
      );
    }
    return replayers.get(engine);
  }

  async function verify(engine, bytes, options = {}) {
    return verifyWith(await replayer(engine), bytes, options);
  }

  async function rerun(bytes) {
    return rerunWith(await replayer('chromium'), bytes);
  }

  /** Changes one rule of a file, which must hold the old text. */
  function change(name, from, to) {
    const text = readFileSync(place(name), 'utf8');
    if (!text.includes(from)) throw new Error(`${name} does not hold ${from}`);
    writeFileSync(place(name), text.replace(from, to));
  }

  const copy = (from, name) => cpSync(from, place(name), { recursive: true });
  const remove = (name) => rmSync(place(name));
  return {
    target,
    open,
    replayer,
    write,
    copy,
    remove,
    change,
    newTab,
    closeTabs,
    record,
    visitDeployed,
    verify,
    rerun,
  };
}
