import { isRetickError, messageOf, RetickError } from '../../format/errors.ts';
import { printable } from '../../format/text.ts';
import type { Browser, BrowserDriver, LaunchOptions } from './browser.ts';
import type { BrowserEngine } from './engines.ts';
import { requireBrowser } from './find.ts';
import { Processes } from './processes.ts';
import { drivePuppeteer } from './puppeteer.ts';
import { driveWebKit } from './webdriver.ts';

/** Starts a browser with no window. It ends with this process, however that ends. */
export async function launchBrowser(
  engine: BrowserEngine,
  options: LaunchOptions = {},
): Promise<Browser> {
  const path = requireBrowser(engine);
  const processes = new Processes();
  try {
    const driver = await (engine === 'webkit'
      ? driveWebKit(path, processes, options)
      : drivePuppeteer(engine, processes, options));
    return browserOf(driver, processes);
  } catch (error) {
    await processes.end();
    if (isRetickError(error)) throw error;
    const reason = printable(messageOf(error).replace(/\s+/g, ' ').trim(), 500);
    throw new RetickError('browser', `${path} did not start as ${engine}: ${reason}`, { engine });
  }
}

function browserOf(driver: BrowserDriver, processes: Processes): Browser {
  return {
    ...driver,
    async evaluate(expression) {
      const outcome = await driver.evaluate(
        `(async () => JSON.stringify({ value: await (${expression}\n) }))()` +
          '.catch((error) => JSON.stringify({ thrown: String(error) }))',
      );
      const { value, thrown } = JSON.parse(outcome);
      if (thrown !== undefined) throw new Error(thrown);
      return value;
    },
    close: () => processes.end(),
  };
}
