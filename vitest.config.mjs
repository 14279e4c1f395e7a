import { resolve } from 'node:path';
import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';

const IN_EACH_BROWSER = ['test/player/controls.test.js'];
const LONG = /(page\/replays|loop\/daily-loop|diagnose\/real-faults|docs\/samples)\.test\.js$/;

/** Vitest takes a small file for a quick one, which would leave these running alone at the end. */
class LongFirst extends BaseSequencer {
  async sort(files) {
    const isLong = ({ moduleId }) => LONG.test(moduleId);
    return (await super.sort(files)).toSorted((a, b) => isLong(b) - isLong(a));
  }
}

export default defineConfig({
  test: {
    projects: [
      { extends: true, test: { name: 'all', include: ['test/**/*.test.js'] } },
      ...['firefox', 'webkit'].map((name) => ({
        extends: true,
        test: { name, include: IN_EACH_BROWSER, env: { PLAYER_BROWSER: name } },
      })),
    ],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // One more than two cores, since browser tests spend part of their time waiting.
    maxWorkers: 3,
    sequence: { sequencer: LongFirst },
    env: {
      // No test uses TLS, and every Node process that they start would parse these certificates.
      NODE_EXTRA_CA_CERTS: '',
      RETICK_CACHE: resolve('node_modules/.cache/retick'),
    },
    server: { deps: { external: [/\/dist\//] } },
  },
});
