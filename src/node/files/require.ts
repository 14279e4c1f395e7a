import { createRequire } from 'node:module';

/** For large packages, which Node loads in half the time this way: `import` first scans them. */
export const require = createRequire(import.meta.url);

export const { build }: typeof import('esbuild') = require('esbuild');
