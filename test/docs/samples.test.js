import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { projectWith, ROOT, retick } from '../support/cli.js';
import { withLuaFaultAt } from '../support/runs.js';

const inFolder = (folder) => readdirSync(join(ROOT, folder)).map((name) => `${folder}/${name}`);
const PAGES = [
  'README.md',
  'THIRD-PARTY.md',
  ...inFolder('docs').filter((path) => path.endsWith('.md')),
  ...inFolder('examples').map((folder) => `${folder}/README.md`),
].filter((path) => existsSync(join(ROOT, path)));

const textOf = (page) => readFileSync(join(ROOT, page), 'utf8');

/** A whole sample has a file name after its language, and any other says `fragment`. */
function samplesIn(page) {
  const fences = textOf(page).matchAll(/^```(js|ts|lua|jsonl)\b ?(.*)\n([\s\S]*?)^```$/gm);
  return Array.from(fences, ([, language, name, code]) => ({ page, language, name, code })).filter(
    ({ name }) => name !== 'fragment',
  );
}

/** The path and the source of a game that takes one random number too many in tick 60. */
function faultyTwinOf({ language, name, code }) {
  if (language === 'lua') return [`twin/${name}`, withLuaFaultAt(60, code)];
  const source = `import game from './${name}';
    export default { ...game, update(state, ctx) {
      game.update(state, ctx);
      if (ctx.tick === 60) ctx.random.next();
    } };`;
  return ['twin.js', source];
}

// The tutorial's files make one project, which test/loop/daily-loop.test.js runs.
const samples = PAGES.filter((page) => page !== 'docs/tutorial.md').flatMap(samplesIn);
const isGame = ({ language, code }) => language === 'lua' || code.includes('export default');
const scripts = samples.filter(({ language }) => language === 'jsonl');
const programs = samples.filter((sample) => !isGame(sample) && !scripts.includes(sample));

test('the docs have samples of each kind, and each has a name', () => {
  expect(samples.filter(({ name }) => !name)).toEqual([]);
  for (const kind of [samples.filter(isGame), scripts, programs]) expect(kind).not.toEqual([]);
});

test.each(samples.filter(isGame))(
  '$page: $name matches, unless a fault is planted',
  async (sample) => {
    const { name, code } = sample;
    const [twin, twinCode] = faultyTwinOf(sample);
    const cwd = projectWith({ [name]: code, [twin]: twinCode, 'moves.jsonl': scripts[0].code });
    const flags = ['--ticks', 120, '--script', 'moves.jsonl', '--draw-every', 1, '-o', 'a.retick'];
    expect(await retick(['record', name, ...flags], { cwd })).toMatchObject({
      code: 0,
      stderr: '',
    });
    const { json } = await retick(['verify', name, 'a.retick', '--json'], { cwd });
    expect(json).toMatchObject([{ status: 'match', ticks: 120 }]);
    const faulty = await retick(['verify', twin, 'a.retick', '--json'], { cwd });
    expect(faulty.json).toMatchObject([{ status: 'diverged', tick: 60 }]);
  },
);

test.each(samples.filter(({ page }) => page === 'docs/libraries.md'))(
  'check finds nothing in the recipe $name',
  async ({ name, code }) => {
    const cwd = projectWith({ [name]: code });
    const { json } = await retick(['check', name, '--ticks', 150, '--json'], { cwd });
    expect(json).toMatchObject([{ status: 'match', ticks: 150, findings: [] }]);
  },
);

test.each(programs)('$page: $name prints what its comments say', ({ name, code }) => {
  const cwd = projectWith({ [name]: code });
  const env = { ...process.env, FORCE_COLOR: '0' };
  const { status, stdout, stderr } = spawnSync(process.execPath, [name], { cwd, env });
  expect([status, String(stderr)]).toEqual([0, '']);
  for (const [, said] of code.matchAll(/^console\.log\(.*; \/\/ (.*)$/gm)) {
    expect(String(stdout).split('\n')).toContain(said);
  }
});

describe.each(PAGES)('%s', (page) => {
  test('links only to files and headings that exist', () => {
    const prose = textOf(page).replace(/^```[\s\S]*?^```$/gm, '');
    const broken = [...prose.matchAll(/]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].filter(
      ([, path, heading]) => {
        const target = path ? join(dirname(page), path) : page;
        return !existsSync(join(ROOT, target)) || (heading && !anchorsOf(target).includes(heading));
      },
    );
    expect(broken.map(([link]) => link)).toEqual([]);
  });
});

function anchorsOf(page) {
  return Array.from(textOf(page).matchAll(/^#+ (.*)$/gm), ([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}
