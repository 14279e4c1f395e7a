// The server behind `record` and `play`, for every kind of game.

import { once } from 'node:events';
import { basename } from 'node:path';
import { WebSocketServer } from 'ws';
import { deserializeError, type ErrorData } from '../../format/error-data.ts';
import { LIMITS } from '../../format/limits.ts';
import { formatLocation } from '../../format/source-location.ts';
import { printable } from '../../format/text.ts';
import { decodeValue } from '../../format/values.ts';
import type { NamedRecording } from '../../player/setup.ts';
import { digestText } from '../../state/digest.ts';
import { OWN_PATH, ROUTES } from '../../upload/protocol.ts';
import type { GameDriver, GameSite, RecorderSiteOptions } from '../driver/driver.ts';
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
import { openRecording } from './open-recording.ts';
import type { ServeOptions } from './options.ts';
import { STOP_PAGE, stoppedPage } from './stop-page.ts';
import { UploadReceiver } from './upload-receiver.ts';

/** From when a page is served until it is given up on, if it never connects. */
const LOADING_MS = 15_000;
/** A tab that reloads may close its connection just before it asks for the page. */
const RELOAD_MS = 300;

/** Each page that is opened starts a game. It ends once there is a recording and all have gone. */
export async function recordInBrowser(
  game: GameDriver,
  options: ServeOptions & RecorderSiteOptions,
): Promise<string[]> {
  const { evidence, say } = options;
  const site = await game.recorderSite({ options: options.options, evidence, say });
  const files = await new GameServer(game, site, options, true).run((url) =>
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
  options: Omit<ServeOptions, 'destination'> & { local?: unknown },
): Promise<void> {
  const { path, ...recording } = await openRecording(game, file, options.say);
  const site = await game.playerSite(recording, options.local);
  const destination = { gamePath: game.spec.path };
  const server = new GameServer(game, site, { ...options, destination }, false);
  await server.run(() => `Playing ${printable(path, 4096)}. Press Ctrl+C to end.`);
}

class GameServer {
  private readonly game: GameDriver;
  private site: GameSite;
  private readonly options: ServeOptions;
  private readonly endsWithLastTab: boolean;
  private readonly uploads: UploadReceiver;
  private readonly ending = new AbortController();
  private isLoading = false;
  private idleTimer: NodeJS.Timeout | undefined;

  constructor(game: GameDriver, site: GameSite, options: ServeOptions, endsWithLastTab: boolean) {
    this.game = game;
    this.site = site;
    this.options = options;
    this.endsWithLastTab = endsWithLastTab;
    this.uploads = new UploadReceiver(site, options);
  }

  /** Gives the files that were recorded. */
  async run(instructions: (url: string) => string): Promise<string[]> {
    const { site, options, uploads } = this;
    const sockets = new WebSocketServer({ noServer: true, maxPayload: 2 * LIMITS.chunkBytes });

    const server = await serve({
      port: options.port,
      // Browsers keep saves by port.
      preferredPort: 7200 + (digestText(site.key)[0] % 700),
      root: site.root,
      handle: (exchange) => this.handle(exchange),
      upgrade: (request, socket, head) => {
        const { pathname, searchParams } = new URL(request.url ?? '', 'http://tab');
        if (pathname !== ROUTES.upload) return void socket.destroy();
        sockets.handleUpgrade(request, socket, head, (tab) => {
          this.isLoading = false;
          uploads.connect(searchParams.get('tab') ?? '', tab, () => this.endIfIdle());
        });
      },
    });
    try {
      await options.onListening(new URL(site.path, server.url).href);
      options.say(instructions(server.url));
      const ended = AbortSignal.any([options.signal, this.ending.signal]);
      if (!ended.aborted) await once(ended, 'abort');
      await uploads.stopAll();
    } finally {
      for (const tab of sockets.clients) tab.terminate();
      await server.close();
    }
    if (uploads.failure) throw uploads.failure;
    return [...uploads.files.values()];
  }

  private async handle(exchange: Exchange): Promise<Reply | undefined> {
    const { url, request } = exchange;
    const { site } = this;
    if (url.pathname === ROUTES.upload) {
      const { tab, index } = Object.fromEntries(url.searchParams);
      this.uploads.receiveBeacon(tab, Number(index), await readBody(exchange));
      return plain(204, '');
    }
    if (url.pathname === ROUTES.locate) {
      const at = site.locate(deserializeError(decodeValue(await readBody(exchange)) as ErrorData));
      return plain(200, at ? formatLocation(at) : '');
    }
    if (url.pathname === OWN_PATH && site.needsStopPage) {
      return request.method === 'POST' ? this.stop(exchange) : STOP_PAGE;
    }
    const isDocument = destinationOf(exchange) === 'document';
    const earlier = isDocument
      ? this.uploads.files.get(url.searchParams.get('recording') ?? '')
      : undefined;
    const reply = await site.handle(exchange, earlier === undefined ? undefined : named(earlier));
    if (isDocument && reply?.type.startsWith('text/html')) this.expectTab();
    return reply;
  }

  private async stop(exchange: Exchange): Promise<Reply> {
    this.expectTab();
    await this.uploads.stopAll();
    const file = [...this.uploads.files.values()].at(-1);
    if (file === undefined || this.uploads.failure || !exchange.url.searchParams.has('watch')) {
      exchange.response.once('close', () => this.ending.abort());
      return stoppedPage(this.uploads);
    }
    this.site = await this.game.playerSite(named(file), undefined);
    this.options.say(`Playing ${printable(file, 4096)}. Close the tab, or press Ctrl+C, to end.`);
    return redirect(exchange, this.site.path);
  }

  private expectTab(): void {
    this.isLoading = true;
    this.endIfIdle();
  }

  private endIfIdle(): void {
    const check = (): void => {
      const { ended, tabCount } = this.uploads;
      if (this.endsWithLastTab && ended > 0 && tabCount === 0) this.ending.abort();
    };
    clearTimeout(this.idleTimer);
    this.idleTimer = setTimeout(check, this.isLoading ? LOADING_MS : RELOAD_MS).unref();
  }
}

function named(path: string): NamedRecording {
  return { name: basename(path), bytes: readInput(path) };
}
