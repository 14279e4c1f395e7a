// The server behind `record` and `play`, for every kind of game.

import { once } from 'node:events';
import { basename } from 'node:path';
import { defined } from '../../format/assert.ts';
import { messageOf } from '../../format/errors.ts';
import { idOf, type NamedRecording } from '../../player/setup.ts';
import { digestText } from '../../state/digest.ts';
import { OWN_PATH, ROUTES } from '../../upload/protocol.ts';
import type { GameDriver, GameSite, RecorderSiteOptions } from '../driver/driver.ts';
import { printablePath } from '../files/paths.ts';
import { readInput } from '../files/read.ts';
import {
  destinationOf,
  type Exchange,
  plain,
  type Reply,
  readBody,
  redirect,
} from '../http/exchange.ts';
import { serve } from '../http/server.ts';
import { diagnosisReply, videoReply } from './command-replies.ts';
import { watchForEdits } from './edit-watcher.ts';
import { openRecording } from './open-recording.ts';
import type { ServeOptions } from './options.ts';
import { STOP_PAGE, stoppedPage } from './stop-page.ts';
import { TabRoutes } from './tab-routes.ts';
import { UploadReceiver } from './upload-receiver.ts';

/** From when a page is served until it is given up on, if it never connects. */
const LOADING_MS = 15_000;
/** A tab that reloads may close its connection just before it asks for the page. */
const RELOAD_MS = 300;
const MAX_LENT = 20;

/** Each page that is opened starts a game. It ends once there is a recording and all have gone. */
export async function recordInBrowser(
  game: GameDriver,
  options: ServeOptions & RecorderSiteOptions,
): Promise<string[]> {
  const { evidence, say } = options;
  const site = await game.recorderSite({ options: options.options, evidence, say });
  const files = await new GameServer(site, options, game).run((url) =>
    site.needsStopPage
      ? `Recording. To finish, close the tab, press Ctrl+C here, or press Stop at ${new URL(OWN_PATH, url)}`
      : 'The game starts when its page opens. Press Stop there (Ctrl+Enter) to watch it back.\n' +
        'Close the tab, or press Ctrl+C, to end.',
  );
  if (files.length === 0) say('Nothing was recorded.');
  return files;
}

/** Serves the player until it is interrupted. A take-over is saved under a time-stamped name. */
export async function playInBrowser(
  game: GameDriver,
  file: string | undefined,
  options: Omit<ServeOptions, 'destination'> & { local?: unknown; address?: string },
): Promise<void> {
  const { path, ...recording } = await openRecording(game, file, options.say);
  const site = await game.playerSite(recording, options.local);
  const destination = { gamePath: game.spec.path };
  const server = new GameServer(
    { ...site, path: site.path + (options.address ?? '') },
    { ...options, destination },
  );
  await server.run(() => `Playing ${printablePath(path)}. Press Ctrl+C to end.`);
}

export class GameServer {
  /** Set if this records it, and so ends with the last tab. */
  private readonly recorded: GameDriver | undefined;
  private site: GameSite;
  private readonly options: ServeOptions;
  private readonly tabRoutes: TabRoutes;
  private readonly uploads: UploadReceiver;
  private readonly ending = new AbortController();
  /** Files that were opened in a tab, by their ids, oldest first. */
  private readonly lent = new Map<string, NamedRecording>();
  private isLoading = false;
  private idleTimer: NodeJS.Timeout | undefined;

  constructor(site: GameSite, options: ServeOptions, recorded?: GameDriver) {
    this.recorded = recorded;
    this.site = site;
    this.options = options;
    this.uploads = new UploadReceiver(site, options);
    this.tabRoutes = new TabRoutes(this.uploads);
  }

  /** Gives the files that were recorded. */
  async run(instructions: (url: string) => string): Promise<string[]> {
    const { site, options, uploads } = this;
    const server = await serve({
      port: options.port,
      // Browsers keep saves by port.
      preferredPort: 7200 + (digestText(site.key)[0] % 700),
      root: site.root,
      handle: (exchange) => this.handle(exchange),
      upgrade: (request, socket, head) => {
        const isTab = this.tabRoutes.upgrade(request, socket, head, () => this.endIfIdle());
        if (isTab) this.isLoading = false;
        else socket.destroy();
      },
    });
    const stopWatching = watchForEdits(
      () => this.site.sourceFiles?.() ?? [],
      () => void this.noteEdit(),
    );
    try {
      await options.onListening(new URL(site.path, server.url).href);
      options.say(instructions(server.url));
      const ended = AbortSignal.any([options.signal, this.ending.signal]);
      if (!ended.aborted) await once(ended, 'abort');
      await uploads.stopAll();
    } finally {
      stopWatching();
      this.tabRoutes.close();
      await server.close();
      await site.close?.();
    }
    if (uploads.failure) throw uploads.failure;
    return [...uploads.files.values()];
  }

  private async handle(exchange: Exchange): Promise<Reply | undefined> {
    const { url, request } = exchange;
    const { site } = this;
    const forTab = await this.tabRoutes.handle(exchange, site.locate);
    if (forTab) return forTab;
    if (url.pathname === OWN_PATH && site.needsStopPage) {
      return request.method === 'POST' ? this.stop(exchange) : STOP_PAGE;
    }
    if (url.pathname === ROUTES.lend) return this.borrow(exchange);
    if (url.pathname === ROUTES.diagnose && site.game) return diagnosisReply(site.game, exchange);
    if (url.pathname === ROUTES.video && site.game) return videoReply(site.game, exchange);
    const isDocument = destinationOf(exchange) === 'document';
    const reply = await site.handle(exchange, isDocument ? this.linkedBy(url) : undefined);
    if (isDocument && reply?.type.startsWith('text/html')) this.expectTab();
    return reply;
  }

  private linkedBy(url: URL): NamedRecording | undefined {
    const id = url.searchParams.get('recording') ?? '';
    const recorded = this.uploads.files.get(id);
    return recorded === undefined ? this.lent.get(id) : { ...readNamedRecording(recorded), id };
  }

  /** Keeps a file that was opened in a tab, so that a link to it works. */
  private async borrow(exchange: Exchange): Promise<Reply> {
    const recording = {
      name: exchange.url.searchParams.get('name') ?? '',
      bytes: await readBody(exchange),
    };
    this.lent.set(idOf(recording), recording);
    for (const id of [...this.lent.keys()].slice(0, -MAX_LENT)) this.lent.delete(id);
    return plain(204, '');
  }

  private async noteEdit(): Promise<void> {
    const failure = await this.site.rebuild?.().catch(messageOf);
    this.uploads.tellAll({ type: 'edited', failure: failure ?? undefined });
  }

  private async stop(exchange: Exchange): Promise<Reply> {
    this.expectTab();
    await this.uploads.stopAll();
    const file = [...this.uploads.files.values()].at(-1);
    if (file === undefined || this.uploads.failure || !exchange.url.searchParams.has('watch')) {
      exchange.response.once('close', () => this.ending.abort());
      return stoppedPage(this.uploads);
    }
    const game = defined(this.recorded, 'only a recording has a Stop page');
    this.site = await game.playerSite(readNamedRecording(file), undefined);
    this.options.say(`Playing ${printablePath(file)}. Close the tab, or press Ctrl+C, to end.`);
    return redirect(exchange, this.site.path);
  }

  private expectTab(): void {
    this.isLoading = true;
    this.endIfIdle();
  }

  private endIfIdle(): void {
    const check = (): void => {
      const { ended, tabCount } = this.uploads;
      if (this.recorded && ended > 0 && tabCount === 0) this.ending.abort();
    };
    clearTimeout(this.idleTimer);
    this.idleTimer = setTimeout(check, this.isLoading ? LOADING_MS : RELOAD_MS).unref();
  }
}

function readNamedRecording(path: string): NamedRecording {
  return { name: basename(path), bytes: readInput(path) };
}
