// Replay on save: from saving a file of examples/phaser until the player is back at minute 2, beside
// the time that the game's bare logic takes for as many frames.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  appendFileSync,
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { launchPuppeteer } from '../dist/node/browsers/puppeteer.js';

const SECONDS = Number(process.env.SECONDS_OF_PLAY ?? 120);
const ROOT = join(import.meta.dirname, '..');
const URL = 'http://127.0.0.1:5873/';

const cwd = mkdtempSync(join(tmpdir(), 'retick-bench-'));
cpSync(join(ROOT, 'examples/phaser'), cwd, {
  recursive: true,
  filter: (path) => !/node_modules|\.retick$/.test(path.slice(ROOT.length)),
});
writeFileSync(join(cwd, 'package.json'), '{ "type": "module" }');
mkdirSync(join(cwd, 'node_modules'));
symlinkSync(ROOT, join(cwd, 'node_modules/retick'));
for (const name of ['vite', 'phaser'])
  symlinkSync(join(ROOT, 'node_modules', name), join(cwd, 'node_modules', name));
const main = join(cwd, 'src/main.ts');
writeFileSync(
  main,
  readFileSync(main, 'utf8').replace('new Phaser', 'globalThis.game = new Phaser'),
);

const vite = spawn(
  process.execPath,
  ['node_modules/vite/bin/vite.js', '--host', '127.0.0.1', '--port', '5873', '--strictPort'],
  { cwd },
);
await once(vite.stdout, 'data');
const browser = await launchPuppeteer('chromium');
try {
  const page = await browser.newPage();
  const reach = (condition) => page.waitForFunction(condition, { polling: 10, timeout: 120_000 });
  await page.goto(URL);
  await reach('globalThis.round?.pulses.length');
  for (let press = 0, end = performance.now() + 1000 * SECONDS; performance.now() < end; press++) {
    await page.keyboard.press(['ArrowLeft', 'ArrowRight', 'Space'][((press * 7) % 11) % 3], {
      delay: 100 + ((press * 37) % 300),
    });
    await sleep(100);
  }
  const frames = await page.evaluate('game.loop.frame');
  await Promise.all([page.waitForNavigation(), (await page.$('>>> ::-p-text(Replay)')).click()]);
  const tick = frames - 30;
  const isThere = `document.querySelector('[role=slider]')?.ariaValueNow == ${tick}`;
  await reach('frames[0]?.__retickReplay');
  await page.evaluate(`location.hash = 'tick=${tick}'`);
  await reach(isThere);

  const times = [];
  for (let save = 0; save < 5; save++) {
    await page.evaluate('window.isOld = true');
    const start = performance.now();
    appendFileSync(join(cwd, 'src/round.ts'), `export const edit${save} = 0;\n`);
    await reach(`!window.isOld && ${isThere}`);
    times.push(performance.now() - start);
    await reach("document.body.innerText.includes('The same play passes')");
  }

  // Code that a test driver runs is not recorded, and this step draws nothing.
  await page.goto(URL);
  await reach('globalThis.round?.pulses.length');
  const bareMs = await page.evaluate(`retick.stop().then(() => {
    game.loop.stop();
    const start = performance.now();
    for (let i = 0; i < ${tick}; i++) game.headlessStep(start + i * 16.7, 16.7);
    return performance.now() - start;
  })`);
  const median = times.sort((a, b) => a - b)[2];
  console.log(
    `back at tick ${tick} after a save: ${(median / 1000).toFixed(2)} s (target: at most 3), ` +
      `${(median / bareMs).toFixed(1)}x the bare logic's ${(bareMs / 1000).toFixed(2)} s`,
  );
} finally {
  await browser.close();
  vite.kill();
  await once(vite, 'close');
  rmSync(cwd, { recursive: true });
}
