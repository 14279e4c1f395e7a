import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.js'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // One more than two cores, since browser tests spend part of their time waiting.
    maxWorkers: 3,
    // No test uses TLS, and every Node process that they start would parse these certificates.
    env: { NODE_EXTRA_CA_CERTS: '' },
    server: { deps: { external: [/\/dist\//] } },
  },
});
