// Compiles AssemblyScript's math library to WebAssembly, and that to plain JavaScript, which also
// runs on pages whose Content Security Policy forbids WebAssembly. The result uses only operations
// that IEEE 754 defines exactly.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { parse } from 'acorn';
import { full } from 'acorn-walk';
import MagicString from 'magic-string';

const UNARY = `sin cos asin acos atan sinh cosh tanh asinh acosh atanh
  exp expm1 log log1p log2 log10 cbrt`.split(/\s+/);
const BINARY = ['atan2', 'pow'];
// Its 64-bit arithmetic would be a quarter of the output. src/portable/angles.ts does its work.
const HUGE_ANGLES = '~lib/math/pio2_large_quot';
const OUTPUT = new URL('../../src/portable/libm.generated.ts', import.meta.url);

async function compile() {
  const { default: asc } = await import('assemblyscript/asc');
  const source = [
    ...UNARY.map((name) => `export function ${name}(x: f64): f64 { return Math.${name}(x); }`),
    ...BINARY.map(
      (name) => `export function ${name}(x: f64, y: f64): f64 { return Math.${name}(x, y); }`,
    ),
  ];
  const { binary, error, stderr } = await asc.compileString(source.join('\n'), {
    optimizeLevel: 3,
    // Chooses the algorithms that need no tables, at less than half the size.
    shrinkLevel: 1,
    runtime: 'stub',
    noAssert: true,
    noExportMemory: true,
    // Keeps the names of functions.
    debug: true,
    use: ['abort='],
    disable: ['bulk-memory', 'nontrapping-f2i'],
  });
  if (error) throw new Error(stderr.toString());
  return binary;
}

async function toJavaScript(wasm) {
  const { default: binaryen } = await import('assemblyscript/binaryen');
  const { transform } = await import('esbuild');
  const module = binaryen.readBinary(wasm);
  const { params, results } = binaryen.getFunctionInfo(module.getFunction(HUGE_ANGLES));
  module.removeFunction(HUGE_ANGLES);
  module.addFunction(HUGE_ANGLES, params, results, [], module.unreachable());
  // Where an export only calls the library's function, that function takes its place.
  for (const name of [...UNARY, ...BINARY]) {
    const inner = `~lib/math/NativeMath.${name}`;
    if (!module.getFunction(inner)) continue;
    module.removeExport(name);
    module.addFunctionExport(inner, name);
  }
  binaryen.setShrinkLevel(2);
  module.optimize();
  const code = module
    .emitAsmjs()
    // The translation makes and reads things that it does not use, and exports each function by itself.
    .replace(/^ *wasm2js_scratch_load_i32\(. \| 0\) \| 0;$/gm, '')
    .replace(/^ *var Math_(imul|fround|clz32|min|max|trunc) = .*$/gm, (line, name, _, all) =>
      all.includes(`Math_${name}(`) ? line : '',
    )
    .replace(/^ *var f32ScratchView = .*$/m, '')
    .replace(/^export var .*$/gm, '')
    .replace('var retasmFunc =', 'export const libm =');
  // This shortens the numbers: past 20 digits, engines may round a literal as they like.
  return (await transform(withoutCoercions(code), { minifySyntax: true })).code;
}

const SIGNED_OPERATORS = ['|', '&', '^', '<<', '>>'];
const isToInt32 = ({ operator, right }) => operator === '|' && right.value === 0;
const calls = (node, name) => node.callee?.name === `wasm2js_scratch_${name}`;
/** Of what may stand before `| 0`. A variable there holds an i32, since floats go through `~~`. */
const isInt32 = (node) =>
  node.type === 'Identifier' ||
  SIGNED_OPERATORS.includes(node.operator) ||
  (node.operator === '>>>' && node.right.value > 0) ||
  calls(node, 'load_i32');

/** Drops the `+x` and `x | 0` that only asm.js needs, and that would add to the size of a page. */
function withoutCoercions(code) {
  const text = new MagicString(code);
  const dropToInt32 = (node) => {
    if (isToInt32(node)) text.remove(code.lastIndexOf('|', node.right.start), node.end);
  };
  full(parse(code, { ecmaVersion: 'latest', sourceType: 'module' }), (node) => {
    const { type, operator, left, right } = node;
    if (type === 'UnaryExpression' && operator === '+') text.remove(node.start, node.start + 1);
    else if (calls(node, 'store_i32') || calls(node, 'load_i32'))
      node.arguments.forEach(dropToInt32);
    else if (isToInt32(node)) {
      if (isInt32(left)) dropToInt32(node);
    } else if ([...SIGNED_OPERATORS, '>>>'].includes(operator)) [left, right].forEach(dropToInt32);
  });
  // What is left of the coercion of each parameter.
  return text.toString().replace(/^ *([$\w]+) = \1;$/gm, '');
}

const { version } = createRequire(import.meta.url)('assemblyscript/package.json');
const stamp = createHash('sha256').update(version + readFileSync(import.meta.filename));
const heading = `// @ts-nocheck\n// Written by scripts/generate/libm.mjs (${stamp.digest('hex').slice(0, 16)}).\n`;
if (!existsSync(OUTPUT) || !readFileSync(OUTPUT, 'utf8').startsWith(heading)) {
  const credit = '/*! Math of AssemblyScript (Apache-2.0), from musl and Arm (MIT) */\n';
  writeFileSync(OUTPUT, heading + credit + (await toJavaScript(await compile())));
}
