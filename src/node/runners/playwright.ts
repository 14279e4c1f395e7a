// `retick/playwright`: Playwright's `test`, which records each test's page.

import { writeFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { test as base, type Page } from '@playwright/test';
import { injectedCode } from '../games/page/injected-script.ts';

/** Set with `test.use({ retick })`, or under `use` in the config. */
export type RetickTestOptions = {
  /** As the data attributes of retick's script tag. */
  retick: { name?: string; version?: string; watch?: string; seed?: number };
};

/** A page that hangs must not keep the test's report waiting. */
const STOP_TIMEOUT_MS = 5000;

/** Attaches the recording of the page's last load to each test that fails. */
export const test = base.extend<RetickTestOptions>({
  retick: [{}, { option: true }],
  page: async ({ page, retick }, use, testInfo) => {
    await page.addInitScript(injectedCode({ standalone: { name: 'game', ...retick } }));
    await use(page);
    if (testInfo.status === testInfo.expectedStatus || testInfo.status === 'skipped') return;
    const bytes = await Promise.race([
      recordingOf(page),
      sleep(STOP_TIMEOUT_MS, undefined, { ref: false }),
    ]);
    if (!bytes) {
      testInfo.annotations.push({
        type: 'retick',
        description: 'The page was closed or hung, so it has no recording.',
      });
      return;
    }
    const path = testInfo.outputPath('page.retick');
    await writeFile(path, bytes);
    await testInfo.attach('recording', { path, contentType: 'application/octet-stream' });
  },
});

export { expect } from '@playwright/test';

async function recordingOf(page: Page): Promise<Uint8Array | undefined> {
  const bytes = await page
    .evaluate<number[]>('retick.stop().then((file) => [...file])')
    .catch(() => undefined);
  return bytes && Uint8Array.from(bytes);
}
