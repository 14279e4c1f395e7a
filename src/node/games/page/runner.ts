import { join } from 'node:path';
import { RetickError } from '../../../format/errors.ts';
import type { FileReader } from '../../../format/file-reader.ts';
import { printable } from '../../../format/text.ts';
import { decodeValue } from '../../../format/values.ts';
import { OWN_PATH, REPLAY_GLOBAL } from '../../../page/runtime/schema.ts';
import type { Progress, ReplaySetup } from '../../../page/setup.ts';
import type { SourceLocation } from '../../../run/game.ts';
import type { BrowserEngine } from '../../browsers/engines.ts';
import { type Browser, launchBrowser } from '../../browsers/launch.ts';
import { shownPath } from '../../build/source-mapper.ts';
import { type Server, type ServerOptions, serve } from '../../http/server.ts';
import type { Target } from '../open-game.ts';
import { ReplaySite } from './replay-site.ts';
import { PageSite } from './site.ts';

const BLANK_PATH = `${OWN_PATH}blank`;
const REPORT_MS = 400;
const LIBRARY = /node_modules|vendor|\blibs?\/|[.-]min\.js$/;

/** Replays recordings of one page in one browser, one at a time. */
export class PageRunner {
  readonly replays: ReplaySite;
  readonly watch: string | undefined;
  private readonly server: Server;
  private readonly browser: Browser;

  private constructor(
    replays: ReplaySite,
    watch: string | undefined,
    server: Server,
    browser: Browser,
  ) {
    this.replays = replays;
    this.watch = watch;
    this.server = server;
    this.browser = browser;
  }

  static async open(target: Target, engine: BrowserEngine): Promise<PageRunner> {
    const replays = new ReplaySite(new PageSite(target));
    const handle: ServerOptions['handle'] = (exchange) =>
      exchange.url.pathname === BLANK_PATH
        ? { type: 'text/html', body: '' }
        : replays.answer(exchange);
    const server = await serve({ handle });
    try {
      return new PageRunner(
        replays,
        target.watch,
        server,
        await launchBrowser(engine, { webgl: true }),
      );
    } catch (error) {
      await server.close();
      throw error;
    }
  }

  /** Runs to the end, or to the tick that is to be examined. */
  async run(
    reader: FileReader,
    bytes: Uint8Array,
    options: Omit<ReplaySetup, 'recording' | 'watch'>,
    onTick?: (tick: number) => void,
  ): Promise<Progress> {
    const path = this.replays.prepare(reader, bytes, { ...options, watch: this.watch });
    // Going from one address to the same with a hash would not load the page again.
    if (path.includes('#')) await this.browser.open(new URL(BLANK_PATH, this.server.url).href);
    await this.browser.open(new URL(path, this.server.url).href);
    for (;;) {
      const encoded = await this.browser.evaluate<string | undefined>(
        `globalThis.${REPLAY_GLOBAL}?.report(${REPORT_MS})`,
      );
      if (encoded === undefined) {
        const message = `The page ${printable(path)} did not load, or the game left it.`;
        throw new RetickError('usage', message);
      }
      const progress = decodeValue(Buffer.from(encoded, 'base64')) as Progress;
      if (progress.stop || progress.inspection) return progress;
      onTick?.(progress.tick);
    }
  }

  /** The innermost frame in the game's own code or, failing that, in a library's. */
  locationIn(stack: string | undefined): SourceLocation | undefined {
    const sourceMapper = Array.from(
      stack?.matchAll(/\bhttp:\/\/[^/\s]+(\/[^\s?#]*?)(?:[?#]\S*?)?:(\d+):\d+/g) ?? [],
    )
      .filter(([, path]) => !path.startsWith(OWN_PATH))
      .map(([, path, line]) => ({
        file: decodeURIComponent(path.replace(/\/$/, '/index.html')),
        line: Number(line),
      }));
    const found = sourceMapper.find(({ file }) => !LIBRARY.test(file)) ?? sourceMapper[0];
    return found && this.locationOf(found);
  }

  locationOf({ file, line }: SourceLocation): SourceLocation {
    return { file: shownPath(join(this.replays.site.root, file)), line };
  }

  async close(): Promise<void> {
    await this.browser.close();
    await this.server.close();
  }
}
