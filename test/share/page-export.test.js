import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { launchPuppeteer } from '../../src/node/browsers/puppeteer.ts';
import { PIXEL, reach, workshop } from '../page/support.js';
import { noticeWith } from '../player/support.js';
import { retick, scratch } from '../support/cli.js';
import { needBrowsers } from '../support/needs.js';

const pages = workshop();

/** It loads its files in each of the usual ways. */
const SITE = {
  'index.html': `<!doctype html><link rel="stylesheet" href="css/main.css">
    <script type="importmap">{"imports": {"lib/": "./js/lib/"}}</script>
    <body><img src="art/a.png"><div id="hud" style="background: url('art/a.png')"></div><p id="sky"></p>
    <script src="js/classic.js?v=1"></script><script type="module" src="js/main.js"></script>`,
  'css/main.css': '@import "more.css"; #sky { height: 9px; background: url(../art/sky.png) }',
  'css/more.css': 'body { color: rgb(1, 2, 3) }',
  'js/classic.js': 'var state = { loaded: [], path: location.pathname, points: 0 };',
  'js/main.js': `import { worth } from './rules.js'; import { twice } from 'lib/twice.js';
    export const BASE = 2;
    const note = (what) => { state.loaded.push(what); hud.textContent = state.loaded.length; };
    onkeydown = async () => {
      state.points += twice(worth());
      note((await (await fetch('data/level.json')).json()).name);
      note((await import('./late.js')).default);
      const image = Object.assign(new Image(), { src: new URL('../art/b.png', import.meta.url) });
      await image.decode();
      document.body.insertAdjacentHTML('beforeend', '<img id="added" src="art/b.png">');
      note(image.width);
      const worker = new Worker('js/worker.js');
      worker.onmessage = ({ data }) => note(data);
    };`,
  'js/rules.js': "import { BASE } from './main.js'; export const worth = () => BASE + 1;",
  'js/lib/twice.js': 'export const twice = (n) => 2 * n;',
  'js/late.js': "export default 'late';",
  'js/worker.js': "importScripts('word.js'); postMessage(word);",
  'js/word.js': "var word = 'worked';",
  'data/level.json': '{"name": "cave"}',
  'art/a.png': PIXEL,
  'art/b.png': PIXEL,
  'art/sky.png': PIXEL,
  'unused.txt': 'a secret',
};

let exporting;
async function exported() {
  pages.write(SITE);
  const { file } = await pages.record(async (page) => {
    await page.keyboard.press('a');
    await reach(page, 'state.loaded.length === 4');
  });
  const { json, stderr } = await retick([
    'export',
    pages.target.path,
    file,
    '--watch',
    'state',
    '--json',
  ]);
  expect(json, stderr).toHaveLength(1);
  return { ...json[0], recording: file };
}

test.for(['firefox', 'chromium'])(
  'an exported page plays from disk in %s, with all of its files',
  async (engine, context) => {
    needBrowsers(context, 'chromium', engine);
    exporting ??= exported();
    const { file, assets, recording } = await exporting;
    expect(assets).toContain('art/sky.png');
    expect(assets).not.toContain('unused.txt');
    const browser = await launchPuppeteer(engine);
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    const alone = join(scratch(), 'alone.html');
    writeFileSync(alone, readFileSync(file));
    await page.goto(pathToFileURL(alone).href);
    expect(await noticeWith(page, 'play')).toMatch(
      /^The replay matches.*loaded: \["cave", "late", 1, "worked"\], path: "\/", points: 6/,
    );
    const looks = () => {
      const { document } = frames[0];
      const [hud, sky] = ['hud', 'sky'].map((id) => getComputedStyle(document.getElementById(id)));
      return [
        hud.color,
        hud.backgroundImage.slice(0, 10),
        sky.backgroundImage.slice(0, 10),
        ...Array.from(document.images, (image) => image.naturalWidth),
      ];
    };
    expect(await page.evaluate(looks)).toEqual(['rgb(1, 2, 3)', 'url("blob:', 'url("blob:', 1, 1]);
    if (engine === 'firefox') return;
    pages.change('js/lib/twice.js', '2 *', '3 *');
    const faulty = await retick([
      'export',
      pages.target.path,
      recording,
      '--watch',
      'state',
      '-o',
      alone,
      '--force',
    ]);
    expect(faulty.stderr).toContain('it diverged');
    await page.reload();
    await noticeWith(page, 'diverged');
  },
);
