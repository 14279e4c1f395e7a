// The scripts for page games: `retick/page`, and the one that retick's own server injects.
import { writeFileSync } from 'node:fs';
import { parse } from 'acorn';
import { simple } from 'acorn-walk';
import { build } from 'esbuild';

const BUILT_IN = /^([A-Z]\w\w+|history|reportError|structuredClone|queueMicrotask|btoa|console)$/;
// retick replaces Date itself, and must see the replacement.
const NOT_TAKEN = ['Date', 'NaN', 'Infinity', 'RETICK_SETUP'];
// Old libraries, such as MooTools and Prototype, give these names another meaning.
const STATICS = ['Array.from', 'Object.keys', 'Object.values', 'Object.entries'];
const define = Object.fromEntries(
  STATICS.map((name) => [name, name.replace('.', '_').toLowerCase()]),
);

/** Games declare their own `Map`, `Text` or `Node`, so the script takes the browser's at its start. */
async function bundle(entry) {
  const options = { bundle: true, minify: true, target: 'es2022', write: false, define };
  const { text } = (await build({ ...options, entryPoints: [entry] })).outputFiles[0];
  const names = new Set();
  simple(parse(text, { ecmaVersion: 'latest' }), {
    Identifier: ({ name }) => BUILT_IN.test(name) && !NOT_TAKEN.includes(name) && names.add(name),
  });
  const statics = Object.entries(define).map(([name, taken]) => `${taken}=globalThis.${name}`);
  return `(()=>{"use strict";const{${[...names]}}=globalThis,${statics};${text}})();\n`;
}

// A page that retick is serving has the recorder already, and a server that renders has no page.
// Of workers, it is only for those that it has started itself.
const NEEDED =
  'typeof document!=="undefined"?!Object.hasOwn(window,"retick"):/^retick:/.test(globalThis.name)';
writeFileSync('dist/retick-page.js', `if(${NEEDED})${await bundle('src/page/script-tag-main.ts')}`);
writeFileSync('dist/retick-page-served.js', await bundle('src/page/injected-main.ts'));
