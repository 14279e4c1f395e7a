// Compiles AssemblyScript's math library to WebAssembly, and that to plain JavaScript, which also
// runs on pages whose Content Security Policy forbids WebAssembly. The result uses only operations
// that IEEE 754 defines exactly.
//
// No build runs this. Its output is committed, since other bits would change old replays.
import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const UNARY = `sin cos asin acos atan sinh cosh tanh asinh acosh atanh
  exp expm1 log log1p log2 log10 cbrt`.split(/\s+/);
const BINARY = ['atan2', 'pow'];
// Its 64-bit arithmetic would be a quarter of the output. src/portable/angles.ts does its work.
const HUGE_ANGLES = '~lib/math/pio2_large_quot';
const OUTPUT = new URL('../src/portable/libm.generated.ts', import.meta.url);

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

  module.optimize();

  const code = module
    .emitAsmjs()
    // The translation exports each function by itself, and retick takes them as one object.
    .replace(/^export var .*$/gm, '')
    .replace('var retasmFunc =', 'export const libm =');
  // This shortens the numbers: past 20 digits, engines may round a literal as they like.
  return (await transform(code, { minifySyntax: true })).code;
}

const { version } = createRequire(import.meta.url)('assemblyscript/package.json');
const heading = [
  '// @ts-nocheck',
  `// Written by scripts/write-libm.mjs with AssemblyScript ${version}. It is part of the file format.`,
  '/*! Math of AssemblyScript (Apache-2.0), from musl and Arm (MIT) */',
];
writeFileSync(OUTPUT, [...heading, await toJavaScript(await compile())].join('\n'));
