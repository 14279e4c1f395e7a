// Follows docs/tutorial.md, so that its test has no copy of its code or commands.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect } from 'vitest';
import { ROOT } from '../support/cli.js';
import { edit, startTool, viteProject } from './support.js';

const manifestIn = (folder) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));

/** The lines of a `diff` listing that do not have this mark, without their own marks. */
const linesWithout = (mark, diff) =>
  diff.replace(/^(.)(.*\n)/gm, (_, own, line) => (own === mark ? '' : line));

/** Installs nothing: the project has links to our own packages, and the command must name those. */
function checkInstall(cwd, command) {
  const packages = command.split(' ').slice(3);
  const { name, version } = manifestIn(ROOT);
  expect(basename(packages.pop())).toBe(`${name}-${version}.tgz`);
  expect(packages.filter((each) => existsSync(join(cwd, 'node_modules', each)))).toEqual([
    'vite',
    'vitest',
  ]);
}

/** Starts what `npm start` or `npm test` would, with no shell between that could outlive the test. */
function startScript(cwd, command) {
  const [, script] = /^npm (start|test)$/.exec(command);
  const [tool, ...args] = manifestIn(cwd).scripts[script].split(' ');
  return startTool(join(tool, manifestIn(join(cwd, 'node_modules', tool)).bin[tool]), args, cwd);
}

/**
 * `next()` does the next numbered step: it saves its files and makes its edits. It gives the `buttons`
 * that the step names, `run`, which starts its command, and the lines of `output` that it shows.
 */
export function startTutorial() {
  const cwd = viteProject({});
  const text = readFileSync(join(ROOT, 'docs/tutorial.md'), 'utf8');
  const steps = text.split(/^## /m).filter((section) => /^\d+\./.test(section));

  function next() {
    const step = steps.shift();
    const done = { buttons: Array.from(step.matchAll(/Press \*\*(.+?)\*\*/g), ([, name]) => name) };
    for (const [, language, file, code] of step.matchAll(/^```(\w+) ?(.*)\n([\s\S]*?)^```$/gm)) {
      if (language === 'text') done.output = code.trim().split('\n');
      else if (language === 'diff')
        edit(cwd, file, linesWithout('+', code), linesWithout('-', code));
      else if (code.startsWith('npm install')) checkInstall(cwd, code.trim());
      else if (language === 'sh') done.run = () => startScript(cwd, code.trim());
      else {
        mkdirSync(dirname(join(cwd, file)), { recursive: true });
        writeFileSync(join(cwd, file), code);
      }
    }
    return done;
  }
  return { cwd, steps, next };
}
