import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.js'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // One more than two cores, since browser tests spend part of their time waiting.
    maxWorkers: 3,
    server: { deps: { external: [/\/dist\//] } },
  },
});
