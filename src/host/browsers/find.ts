import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { BrowserEngine } from './engines.ts';

const COMMANDS: Record<BrowserEngine, string[]> = {
  chromium: ['chromium', 'chromium-browser', 'google-chrome'],
  firefox: ['firefox', 'firefox-esr'],
  webkit: ['WebKitWebDriver'],
};

export function findBrowser(engine: BrowserEngine): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return COMMANDS[engine]
    .flatMap((command) => folders.map((folder) => join(folder, command)))
    .find((path) => existsSync(path));
}
