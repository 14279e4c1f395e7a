// Embeds the Lua VM in the package: wasmoon's build of Lua 5.4 with src/lua/hooks.wat linked in,
// and the Lua half of the adapter.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const FOLDER = new URL('../../src/lua/', import.meta.url);
const OUTPUT = new URL('embedded.generated.ts', FOLDER);
const STOCK_SHA256 = '95f3f19ddb740125883bc41d5ec670cd0828e7b58c8bdad385323cbff497b55c';
// The build keeps no names, so these are positions among its own functions.
const WRAPPED = {
  lua_topointer: 31,
  lua_upvalueid: 82,
  luaC_newobj: 290,
  lua_newthread: 447,
  mainpositionTV: 502,
  luaH_getn: 507,
  fmt_fp: 625,
};
const CALLED = { lua_type: 12, lua_iscfunction: 14, lua_rawlen: 27, free: 633, realloc: 634 };
// The stock build starts with 16 MiB, and a process may hold thousands of runs.
const FIRST_PAGES = 20;

const sha256 = (data) => createHash('sha256').update(data).digest('hex');
const read = (name) => readFileSync(new URL(name, FOLDER), 'utf8');

/** Each wrapped function's callers get the hook of its name, which has `$stock.name` to call. */
async function link(stock, hooks) {
  const { default: binaryen } = await import('assemblyscript/binaryen');
  const { BulkMemory, BulkMemoryOpt, MutableGlobals, SignExt } = binaryen.Features;
  const features = BulkMemory | BulkMemoryOpt | MutableGlobals | SignExt;
  let text = binaryen.readBinary(stock).emitText();
  let added = hooks;
  for (const [name, index] of Object.entries(WRAPPED)) {
    text = text.replace(`\n (func $${index} `, () => `\n (func $stock.${name} `);
  }
  for (const [name, index] of Object.entries({ ...WRAPPED, ...CALLED })) {
    added = added.replaceAll(`$${name} `, () => `$${index} `);
  }
  const [imports, definitions] = added.split(';; Definitions\n');
  text = text
    .replace('\n (import ', (first) => `\n${imports}${first}`)
    .replace('(memory $0 256 ', () => `(memory $0 ${FIRST_PAGES} `)
    .replace('(table $0 198 ', () => '(table $0 201 ')
    .replace(/\)\s*$/, () => `${definitions})`);
  const linked = binaryen.parseText(text);
  linked.setFeatures(features);
  if (!linked.validate()) throw new Error('src/lua/hooks.wat does not fit the Lua build.');
  return linked.emitBinary();
}

const stock = readFileSync(createRequire(import.meta.url).resolve('wasmoon/dist/glue.wasm'));
if (sha256(stock) !== STOCK_SHA256) {
  throw new Error(
    'This is not the glue.wasm of wasmoon 1.16.0. Recordings depend on that build, and so do ' +
      'src/lua/hooks.wat and src/lua/heap.ts.',
  );
}
const hooks = read('hooks.wat');
const runtime = Object.fromEntries(
  readdirSync(new URL('runtime/', FOLDER))
    .sort()
    .map((name) => [name.replace('.lua', ''), read(`runtime/${name}`)]),
);
const stamp = sha256(hooks + JSON.stringify(runtime) + readFileSync(import.meta.filename)).slice(
  0,
  16,
);
const heading = `// Written by scripts/generate/lua.mjs (${stamp}).\n`;
if (!existsSync(OUTPUT) || !readFileSync(OUTPUT, 'utf8').startsWith(heading)) {
  const wasm = Buffer.from(await link(stock, hooks)).toString('base64');
  const lines = [
    '/*! Lua 5.4 (MIT, Lua.org, PUC-Rio), built by wasmoon (MIT) with Emscripten and musl (MIT) */',
    `export const STAMP: string = '${stamp}';`,
    `export const WASM_BASE64: string = '${wasm}';`,
    `export const RUNTIME: Record<string, string> = ${JSON.stringify(runtime)};`,
  ];
  writeFileSync(OUTPUT, `${heading}${lines.join('\n')}\n`);
}
