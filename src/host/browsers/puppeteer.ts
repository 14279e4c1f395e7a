import type { Browser } from 'puppeteer-core';
import { findBrowser } from './find.ts';

const CHROMIUM_FLAGS = [
  '--disable-quic',
  '--no-first-run',
  '--disable-sync',
  '--disable-background-networking',
  '--disable-component-update',
];
const FIREFOX_PREFERENCES = {
  'app.update.enabled': false,
  'toolkit.telemetry.enabled': false,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'network.dns.disabled': true,
};

/** `env` adds to this process's environment, such as `TZ`. */
export async function launchPuppeteer(
  engine: 'chromium' | 'firefox',
  env: Record<string, string> = {},
): Promise<Browser> {
  const { launch } = await import('puppeteer-core');
  const shared = { executablePath: findBrowser(engine), env: { ...process.env, ...env } };
  if (engine === 'firefox') {
    return launch({ ...shared, browser: 'firefox', extraPrefsFirefox: FIREFOX_PREFERENCES });
  }
  // Chromium does not start as root with its sandbox on.
  const asRoot = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  return launch({ ...shared, args: [...CHROMIUM_FLAGS, ...asRoot] });
}
