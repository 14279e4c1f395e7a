import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findBrowser } from '../../src/node/browsers/find.ts';
import { reach } from '../page/support.js';
import { ROOT, retick, startRetick, until } from '../support/cli.js';
import { needBrowsers } from '../support/needs.js';
import {
  edit,
  openTab,
  press,
  shown,
  startDevServer,
  startTool,
  urlOf,
  viteProject,
} from './support.js';
import { startTutorial } from './tutorial.js';

/** Runs a step's command, which must end with this exit code and print what the step shows. */
async function expectEnd({ run, output }, code) {
  const ended = await run().ended;
  for (const line of output) expect(ended.output).toContain(line);
  expect(ended.code).toBe(code);
}

const recordingsIn = (cwd) =>
  readdirSync(join(cwd, '.retick/recordings'))
    .filter((name) => name.endsWith('.retick'))
    .map((name) => `.retick/recordings/${name}`);

test('the tutorial: play, crash, rewind, edit, see it pass, and keep it as a test', async (context) => {
  needBrowsers(context, 'chromium');
  const { cwd, steps, next } = startTutorial();
  for (let step = 1; step <= 3; step++) next();
  const lines = readFileSync(join(cwd, 'src/main.ts'), 'utf8').split('\n');
  const place = `src/main.ts:${lines.indexOf('  star.y = 0;') + 1}`;
  const atLine = new RegExp(`at ${place}\\b`);

  const vite = next().run();
  const page = await openTab();
  await page.goto(await urlOf(vite));
  await reach(page, 'game.stars');
  await page.mouse.move(await page.evaluate('game.stars[0].x'), 100);
  await page.keyboard.press('Space');
  await reach(page, 'game.score === 10');
  await page.mouse.move(20, 100);
  await page.keyboard.press('Space');
  await shown(page, atLine);

  await press(page, ...next().buttons);
  await shown(page, /The game (threw|crashed) at tick/);
  await shown(page, atLine);
  const tick = await page.evaluate('frames[0].__retickReplay.tick');
  expect(recordingsIn(cwd)).toHaveLength(1);

  next();
  await shown(page, /The same play passes, and the crash is gone/);
  // The beam has begun to fade, so this time the tick got past the shot.
  expect(await page.evaluate('[frames[0].__retickReplay.tick, frames[0].game]')).toMatchObject([
    tick,
    { ship: 20, beam: 11, score: 10 },
  ]);

  const keeping = next();
  await press(page, ...keeping.buttons);
  await shown(page, /Kept as test\/recordings\/\S+\.retick/);
  await page.goto('about:blank');
  vite.child.kill();
  await expectEnd(keeping, 0);

  const breaking = next();
  expect(breaking.output).toContain(place);
  await expectEnd(breaking, 1);
  expect(steps).toEqual([]);
}, 240_000);

test("the Phaser example's own recording passes", async (context) => {
  needBrowsers(context, 'chromium');
  const cwd = viteProject({}, 'examples/phaser');
  cpSync(join(ROOT, 'examples/phaser/test/recordings'), join(cwd, 'test/recordings'), {
    recursive: true,
  });
  const { code, output } = await startTool('vitest/vitest.mjs', ['run'], cwd).ended;
  expect({ code, output }).toEqual({ code: 0, output: expect.stringContaining('1 passed') });
});

const SMALL = {
  'vite.config.js': `import retick from 'retick/vite';
    const levels = { name: 'levels', resolveId: (id) => (id === 'virtual:level' ? '\\0level' : null), load: (id) => (id === '\\0level' ? 'export default 100' : null) };
    export default { root: 'web', base: '/play/', resolve: { alias: { '@': import.meta.dirname + '/web/src' } },
      server: { open: false }, plugins: [levels, retick({ record: true, watch: 'score', keep: 2 })] };`,
  'web/index.html':
    '<!doctype html><html><head></head><body><button id="go">Go</button><script type="module" src="/src/main.ts"></script></body></html>',
  'web/public/bonus.json': '7',
  'web/src/look.css': 'button { color: red }',
  'web/src/rules.ts': 'type Points = number;\n\nexport const STEP: Points = 2;',
  'web/src/main.ts': `import level from 'virtual:level';
    import { STEP } from '@/rules';
    import './look.css';
    interface Unused { field: number }
    const bonus: number = await (await fetch('bonus.json')).json();
    Object.assign(window, { score: level + bonus });
    go.onclick = () => {
      window.score += STEP + Math.floor(Math.random() * 1000) * 1000;
    };`,
};

test('a project has its own plug-ins, aliases, base and public folder, in every command', async (context) => {
  needBrowsers(context, 'chromium', 'firefox');
  const cwd = viteProject(SMALL);
  const vite = await startDevServer(cwd);
  const page = await openTab();
  for (let load = 0; load < 4; load++) {
    await page.goto(vite.url);
    await reach(page, 'score === 107');
  }
  await page.click('#go');
  const result = await page.evaluate('score');
  await press(page, 'Keep');
  const kept = await shown(page, /test\/recordings\/\S+\.retick/);

  edit(cwd, 'web/src/look.css', 'red', 'blue');
  await shown(page, /A hot update has ended the recording/);
  await reach(page, "getComputedStyle(go).color === 'rgb(0, 0, 255)'");
  await until(() => recordingsIn(cwd).length === 2);
  const { json, stderr } = await retick(
    ['verify', '.', '.retick/recordings', kept, '--engine', 'firefox', '--json'],
    { cwd },
  );
  expect(stderr).not.toContain('deprecated');
  expect(json.map(({ status }) => status)).toEqual(['match', 'match', 'match']);
  expect(json.filter((each) => each.result === result)).toHaveLength(2);
  expect(json[2]).toMatchObject({ changed: [{ file: 'src/look.css' }] });
  expect(json[2].findings).toBeUndefined();

  const older = viteProject(SMALL);
  edit(cwd, 'web/src/rules.ts', '= 2', '= 3');
  const args = ['diagnose', '.', kept, '--against', older, '--engine', 'chromium', '--json'];
  expect((await retick(args, { cwd })).json[0].differences).toMatchObject([
    {
      path: 'watch',
      expected: result,
      actual: result + 1,
      writtenAt: { file: 'web/src/main.ts', line: 8 },
    },
  ]);
  const unknown = await page.goto(`${vite.url}?replay=none`);
  expect(await unknown.text()).toContain('There is no recording none.retick');
});

test('a build has nothing of the recorder, and its errors have their source lines', async (context) => {
  needBrowsers(context, 'chromium');
  const cwd = viteProject(SMALL);
  edit(
    cwd,
    'web/src/main.ts',
    'window.score +=',
    'location.host.length ** 2 && null!.boom; window.score +=',
  );
  await startTool('vite/bin/vite.js', ['build', '--sourcemap', '--base', './'], cwd).ended;
  expect(readFileSync(join(cwd, 'web/dist/index.html'), 'utf8')).not.toContain('retick');
  expect(existsSync(join(cwd, '.retick'))).toBe(false);

  const recording = startRetick(
    ['record', 'web/dist', '--no-open', '--port', 0, '-o', 'a.retick'],
    { cwd },
  );
  const page = await openTab();
  await page.goto(await recording.url());
  await reach(page, 'go.onclick');
  await page.click('#go');
  await until(() => recording.output.stderr.includes('at web/src/main.ts:8'));
  recording.child.kill('SIGINT');
  await recording.ended;
  const [verdict] = (await retick(['verify', 'web/dist', 'a.retick', '--json'], { cwd })).json;
  expect(verdict).toMatchObject({ status: 'crashed', at: { file: 'web/src/main.ts', line: 8 } });

  // Vite's client, which the built site lacked, is no part of the game.
  edit(cwd, 'web/src/main.ts', ' && null!.boom', '');
  const [outcome] = (await retick(['rerun', '.', 'a.retick', '--json'], { cwd })).json;
  expect(outcome).toMatchObject({ status: 'passed', fixed: true });
  expect(outcome.notes.join()).not.toContain('ws://');
});

test('Playwright attaches a recording to a test that fails, and to no other', async (context) => {
  needBrowsers(context, 'chromium');
  const launchOptions = { executablePath: findBrowser('chromium') };
  const cwd = viteProject(SMALL);
  const vite = await startDevServer(cwd);
  const tests = viteProject({
    'playwright.config.js': `export default ${JSON.stringify({ reporter: 'json', workers: 1, use: { launchOptions, retick: { watch: 'score', seed: 1 } } })};`,
    'game.spec.js': `import { expect, test } from 'retick/playwright';
      for (const isRight of [true, false]) {
        test('scores ' + isRight, async ({ page }) => {
          await page.goto('${vite.url}');
          await page.waitForFunction('window.score');
          await page.click('#go');
          expect((await page.evaluate('score')) % 1000).toBe(isRight ? 109 : 0);
        });
      }`,
  });
  const { output } = await startTool('@playwright/test/cli.js', ['test'], tests).ended;
  const attached = JSON.parse(output).suites[0].specs.map(({ tests: [{ results }] }) =>
    results[0].attachments.filter(({ name }) => name === 'recording'),
  );
  expect(attached.map(({ length }) => length)).toEqual([0, 1]);
  const verdict = async () =>
    (await retick(['verify', '.', attached[1][0].path, '--json'], { cwd })).json[0];
  const { status, message, result } = await verdict();
  expect([status, message, result % 1000]).toEqual(['match', undefined, 109]);
  edit(cwd, 'web/src/rules.ts', '= 2', '= 3');
  expect((await verdict()).status).toBe('diverged');
});
