// Node takes longer to find and link hundreds of modules than to verify a short file. So the
// command, and the program that it replays in, each become one file. So does Puppeteer, whose
// packages would be half of an install.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, posix, relative, sep } from 'node:path';
import { build, transform } from 'esbuild';

const PROGRAMS = ['dist/cli/main.js', 'dist/node/verify/pool/child.js'];
// These are ES modules only, which Node 22 before 22.12 cannot `require`.
const NOT_REQUIRABLE = ['magic-string', 'parse5'];
const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const OPTIONS = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  // Unlike an ES module, it loads Node's own modules only when a command comes to need them.
  format: 'cjs',
  external: Object.keys(dependencies).filter((name) => !NOT_REQUIRABLE.includes(name)),
  minifyWhitespace: true,
  lineLimit: 200,
  metafile: true,
};

const BANNER = `"use strict";
function importMetaOf(path) {
  const { dirname, join } = require('node:path');
  const file = join(__dirname, path);
  return { url: require('node:url').pathToFileURL(file).href, dirname: dirname(file) };
}`;

/** Each module still knows where its own file is, to find others from there. */
const ownLocations = (program) => ({
  name: 'own-locations',
  setup({ onLoad }) {
    onLoad({ filter: /\.js$/ }, async ({ path }) => {
      const source = readFileSync(path, 'utf8');
      if (!source.includes('import.meta')) return undefined;
      const { code } = await transform(source, { define: { 'import.meta': 'importMeta' } });
      const own = JSON.stringify(relative(dirname(program), path).replaceAll(sep, posix.sep));
      const meta = `const importMeta = importMetaOf(${own});`;
      return { contents: code.replace(/^(#!.*\n)?/, () => meta) };
    });
  },
});

async function bundleProgram(program) {
  const outfile = program.replace(/js$/, 'cjs');
  const plugins = [ownLocations(program)];
  const banner = { js: BANNER };
  const built = await build({ ...OPTIONS, entryPoints: [program], outfile, plugins, banner });
  writeFileSync(
    program,
    `#!/usr/bin/env node
import { createRequire } from 'node:module';
createRequire(import.meta.url)('./${basename(outfile)}');\n`,
  );
  return built;
}

function licenceOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice)/i.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8'));
  return [`== ${name} ${version} (${license})`, ...texts].join('\n\n');
}

const builds = await Promise.all([
  ...PROGRAMS.map(bundleProgram),
  build({
    ...OPTIONS,
    stdin: { contents: "export { launch } from 'puppeteer-core';", resolveDir: '.' },
    outfile: 'dist/puppeteer.cjs',
  }),
]);
const folders = builds
  .flatMap(({ metafile }) => Object.keys(metafile.inputs))
  .flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []);
writeFileSync('dist/LICENSES.txt', [...new Set(folders)].sort().map(licenceOf).join('\n\n'));
