import { join } from 'node:path';
import type { Browser as PuppeteerBrowser, LaunchOptions as Settings } from 'puppeteer-core';
import { builtPath } from '../files/paths.ts';
import { require } from '../files/require.ts';
import { type BrowserDriver, type LaunchOptions, VIEWPORT } from './browser.ts';
import { startDisplay } from './display.ts';
import { requireBrowser } from './find.ts';
import type { Processes } from './processes.ts';

type PuppeteerEngine = 'chromium' | 'firefox';

const CHROMIUM_FLAGS = [
  '--disable-quic',
  '--no-first-run',
  '--disable-sync',
  '--disable-background-networking',
  '--disable-component-update',
  // Drawing the unseen toolbar and readying spare processes took half the time of a page's load.
  '--kiosk',
  '--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,WebUIReloadButton,PreloadTopChromeWebUI,SpareRendererForSitePerProcess,BackForwardCache,RenderDocument',
];
const FIREFOX_PREFERENCES = {
  'app.update.enabled': false,
  'toolkit.telemetry.enabled': false,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'network.dns.disabled': true,
  'places.history.enabled': false,
  'browser.chrome.site_icons': false,
  'browser.sessionhistory.max_total_viewers': 0,
  'dom.ipc.processPrelaunch.enabled': false,
};
const START_MS = 120_000;

/** `env` adds to this process's environment, such as `TZ`. */
export async function launchPuppeteer(
  engine: PuppeteerEngine,
  env: NodeJS.ProcessEnv = {},
  settings: Settings = {},
): Promise<PuppeteerBrowser> {
  const { launch }: typeof import('puppeteer-core') = require(builtPath('puppeteer.cjs'));
  // Chromium does not start as root with its sandbox on.
  const asRoot = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  const own: Settings =
    engine === 'firefox'
      ? { browser: 'firefox', args: ['--kiosk'], extraPrefsFirefox: FIREFOX_PREFERENCES }
      : { args: [...CHROMIUM_FLAGS, ...asRoot], pipe: true };
  return launch({
    ...own,
    executablePath: requireBrowser(engine),
    env: { ...process.env, ...env },
    timeout: START_MS,
    ...settings,
  });
}

export async function drivePuppeteer(
  engine: PuppeteerEngine,
  processes: Processes,
  { env, webgl }: LaunchOptions,
): Promise<BrowserDriver> {
  const wantsDisplay = webgl && engine === 'firefox' && process.platform === 'linux';
  const display = wantsDisplay ? await startDisplay(processes) : undefined;
  const browser = await processes.adoptDuring(() =>
    launchPuppeteer(engine, processes.environment({ ...display, ...env }), {
      userDataDir: join(processes.folder, 'profile'),
      protocolTimeout: 0,
      // What a signal means is the command's to decide.
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    }),
  );
  const page = (await browser.pages())[0] ?? (await browser.newPage());
  await page.setViewport(VIEWPORT);
  return {
    open: async (url) => void (await page.goto(url, { timeout: 0 })),
    setViewport: (size) => page.setViewport(size),
    screenshot: () =>
      page.screenshot({
        captureBeyondViewport: false,
        ...(engine === 'chromium' && { optimizeForSpeed: true }),
      }),
    evaluate: (expression) => page.evaluate(expression) as Promise<string>,
  };
}
