// Compiles AssemblyScript's math library to WebAssembly, and that to plain JavaScript, which also
// runs on pages whose Content Security Policy forbids WebAssembly. The result uses only operations
// that IEEE 754 defines exactly.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const UNARY = `sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh
  exp expm1 log log1p log2 log10 cbrt`.split(/\s+/);
const BINARY = ['atan2', 'pow', 'hypot'];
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
    use: ['abort='],
    disable: ['bulk-memory', 'nontrapping-f2i'],
  });
  if (error) throw new Error(stderr.toString());
  return binary;
}

async function toJavaScript(wasm) {
  const { default: binaryen } = await import('assemblyscript/binaryen');
  const { transform } = await import('esbuild');
  const code = binaryen.readBinary(wasm).emitAsmjs();
  // This shortens the numbers: past 20 digits, engines may round a literal as they like.
  return (await transform(code, { minifySyntax: true })).code;
}

const { version } = createRequire(import.meta.url)('assemblyscript/package.json');
const stamp = createHash('sha256').update(version + readFileSync(import.meta.filename));
const heading = `// @ts-nocheck\n// Written by scripts/generate/libm.mjs (${stamp.digest('hex').slice(0, 16)}).\n`;
if (!existsSync(OUTPUT) || !readFileSync(OUTPUT, 'utf8').startsWith(heading)) {
  const credit = '/*! Math of AssemblyScript (Apache-2.0), from musl and Arm (MIT) */\n';
  writeFileSync(OUTPUT, heading + credit + (await toJavaScript(await compile())));
}
