// Assembles src/state/lanes.wat.
import { readFileSync, writeFileSync } from 'node:fs';
import binaryen from 'assemblyscript/binaryen';

const FOLDER = new URL('../../src/state/', import.meta.url);

const module = binaryen.parseText(readFileSync(new URL('lanes.wat', FOLDER), 'utf8'));
module.setFeatures(binaryen.Features.SIMD128);
if (!module.validate()) throw new Error('src/state/lanes.wat is not valid.');
// Not every engine inlines calls.
binaryen.setAlwaysInlineMaxSize(100);
module.optimize();
writeFileSync(
  new URL('lanes.generated.ts', FOLDER),
  `// Written by scripts/generate/lanes.mjs.
export const LANES_WASM: Uint8Array<ArrayBuffer> = Uint8Array.of(${module.emitBinary()});\n`,
);
