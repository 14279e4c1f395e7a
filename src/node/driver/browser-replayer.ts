// Replays in a headless browser, for every kind of game. run/remote.ts is the page's half.

import { deserializeError } from '../../format/error-data.ts';
import { type Change, RetickError } from '../../format/errors.ts';
import type { RecordingReader } from '../../format/recording-reader.ts';
import type { Locate } from '../../format/source-location.ts';
import type { VerifyOptions } from '../../run/playback.ts';
import {
  REMOTE_GLOBAL,
  type RemoteProgress,
  type RemoteReplay,
  type ReplayVisit,
} from '../../run/remote.ts';
import { located, type RerunOutcome, type RerunReport } from '../../run/rerun-outcome.ts';
import type { ReplaySession, RerunControl } from '../../run/session.ts';
import { makeVerdict, type ReplayReport } from '../../run/verdict.ts';
import { type Token, unflatten } from '../../state/flat-tree.ts';
import { OWN_PATH } from '../../upload/protocol.ts';
import type { Browser } from '../browsers/browser.ts';
import type { BrowserEngine } from '../browsers/engines.ts';
import { launchBrowser } from '../browsers/launch.ts';
import { HTML } from '../http/exchange.ts';
import { type Server, type ServerOptions, serve } from '../http/server.ts';
import { callPage } from './call-page.ts';

/** The pages that replay one game. */
export type ReplaySite<Options> = Pick<ServerOptions, 'handle' | 'root'> & {
  /** Whether the game may need WebGL. */
  webgl: boolean;
  locate: Locate;
  /** Readies one load of the page. Throws for a recording that must not run. */
  prepare(recording: RecordingReader, options: Options): Promise<ReplayVisit>;
  prepareRerun?(recording: RecordingReader, until?: string): Promise<RerunVisit>;
  close?(): Promise<void>;
};

/** `finish` completes what the page reports. */
export type RerunVisit = ReplayVisit & { finish(report: RerunReport): RerunReport };

const BLANK_PATH = `${OWN_PATH}blank`;
/** How long the page plays before it says how far it has come. */
const SLICE_MS = 400;

export class BrowserReplayer<Options extends VerifyOptions = VerifyOptions> {
  readonly locate: Locate;
  private readonly site: ReplaySite<Options>;
  private readonly server: Server;
  private readonly browser: Browser;

  private constructor(site: ReplaySite<Options>, server: Server, browser: Browser) {
    this.site = site;
    this.locate = site.locate;
    this.server = server;
    this.browser = browser;
  }

  static async start<Options extends VerifyOptions>(
    site: ReplaySite<Options>,
    engine: BrowserEngine,
  ): Promise<BrowserReplayer<Options>> {
    const server = await serve({
      root: site.root,
      handle: (exchange) =>
        exchange.url.pathname === BLANK_PATH ? { type: HTML, body: '' } : site.handle(exchange),
    });
    try {
      return new BrowserReplayer(site, server, await launchBrowser(engine, { webgl: site.webgl }));
    } catch (error) {
      await server.close();
      throw error;
    }
  }

  /** In a fresh page, so that nothing a game leaves on its globals reaches the next file. */
  async open(recording: RecordingReader, options: Options): Promise<ReplaySession> {
    const { known, ...place } = await this.site.prepare(recording, options);
    await this.visit(place);
    const changed = [...(known.changed ?? []), ...(await this.call<Change[]>('open'))];
    return {
      changed,
      runTo: async (tick, onTick) => {
        const report = await this.runTo(tick, onTick);
        return report && makeVerdict(recording.header, { ...report, ...known }, this.locate);
      },
      state: async () => unflatten(await this.call<Token[]>('state')),
      close() {},
    };
  }

  get url(): string {
    return this.server.url;
  }

  async rerun(
    recording: RecordingReader,
    { onTick, until }: RerunControl = {},
  ): Promise<RerunOutcome> {
    if (!this.site.prepareRerun) {
      throw new RetickError('usage', 'A module game is rerun in Node: leave out --engine.', {
        argument: '--engine',
      });
    }
    const { finish, ...place } = await this.site.prepareRerun(recording, until);
    await this.visit(place);
    await this.runTo(Number.MAX_SAFE_INTEGER, onTick);
    return located(finish(await this.call<RerunReport>('outcome')), this.locate);
  }

  /** Calls a method of the page's `RemoteReplay`, and throws what that throws. */
  call<Value>(method: keyof RemoteReplay, ...args: number[]): Promise<Value> {
    return callPage(this.browser, REMOTE_GLOBAL, method, args);
  }

  async close(): Promise<void> {
    await this.browser.close();
    await this.server.close();
    await this.site.close?.();
  }

  private async visit({ path, isolated }: Omit<ReplayVisit, 'known'>): Promise<void> {
    // Going from one address to the same with a hash would not load the page again. And Firefox's
    // driver never hears that an isolated page has loaded, if the one before had frames.
    if (path.includes('#') || isolated) {
      await this.browser.open(new URL(BLANK_PATH, this.server.url).href);
    }
    await this.browser.open(new URL(path, this.server.url).href);
  }

  private async runTo(
    target: number,
    onTick?: (tick: number) => void,
  ): Promise<ReplayReport | undefined> {
    for (;;) {
      const { tick, report, thrown } = await this.call<RemoteProgress>('playTo', target, SLICE_MS);
      onTick?.(tick);
      if (report) {
        return { ...report, stop: { ...report.stop, thrown: thrown && deserializeError(thrown) } };
      }
      if (tick >= target) return undefined;
    }
  }
}
