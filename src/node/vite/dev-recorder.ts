// Records every page load under `vite dev`, and opens those recordings in the player.

import type { IncomingMessage, ServerResponse } from 'node:http';
import { isIP } from 'node:net';
import { basename, dirname, resolve } from 'node:path';
import type { ViteDevServer } from 'vite';
import { withHeader } from '../../format/compact.ts';
import { messageOf } from '../../format/errors.ts';
import { formatLocation } from '../../format/source-location.ts';
import { printable } from '../../format/text.ts';
import { OUTSIDE_PATH } from '../../page/runtime/outside-files.ts';
import { OWN_PATH, ROUTES } from '../../upload/protocol.ts';
import type { GameSite } from '../driver/driver.ts';
import { checkWatch } from '../games/page/driver.ts';
import { PageFiles } from '../games/page/files.ts';
import { recorderSite } from '../games/page/recorder-site.ts';
import { fileAt, isFromViteSource, isProxied, ViteSource } from '../games/page/vite-source.ts';
import { destinationOf, plain, type Reply, readBody, redirect } from '../http/exchange.ts';
import { isSentByOtherSite, send, sendFailure } from '../http/server.ts';
import { TabRoutes } from '../serve/tab-routes.ts';
import { UploadReceiver } from '../serve/upload-receiver.ts';
import { DevReplays } from './dev-replays.ts';

type DevOptions = { watch?: string; keep: number; tests: string };

/** What a browser asks for that has to be rewritten. Vite answers the rest by itself. */
const REWRITTEN = /^(document|i?frame|script|(shared)?worker|style)$/;
const LOOPBACK = /^(127\.|::1$|::ffff:127\.)/;

export class DevRecorder {
  private readonly vite: ViteDevServer;
  private readonly files: PageFiles;
  private readonly site: GameSite;
  private readonly uploads: UploadReceiver;
  private readonly tabRoutes: TabRoutes;
  private readonly replays: DevReplays;
  private hasRefused = false;

  private constructor(
    vite: ViteDevServer,
    files: PageFiles,
    site: GameSite,
    replays: DevReplays,
    keep: number,
  ) {
    this.vite = vite;
    this.files = files;
    this.site = site;
    this.replays = replays;
    this.uploads = new UploadReceiver(
      { ...site, isEmpty: undefined },
      {
        say: this.say,
        destination: { folder: replays.folder, keep },
        onRecorded() {},
        onGameError: (error, tick, at) => {
          const where = at ? `, ${formatLocation(at)}` : '';
          this.say(`The game threw at tick ${tick}${where}: ${printable(messageOf(error))}`);
        },
      },
    );
    this.tabRoutes = new TabRoutes(this.uploads);
  }

  static async attach(vite: ViteDevServer, options: DevOptions): Promise<DevRecorder> {
    const { configFile, root, base, logger } = vite.config;
    if (options.watch !== undefined) checkWatch(options.watch);
    const project = resolve(configFile ? dirname(configFile) : root);
    const files = new PageFiles(new ViteSource(vite, { owned: false }), options.watch);
    const say = (line: string): void => logger.warn(`retick: ${line}`);
    const replays = new DevReplays(project, files, resolve(project, options.tests), say);
    const site = await recorderSite(
      files,
      basename(project),
      { options: {}, evidence: false, say },
      { base },
    );
    const recorder = new DevRecorder(vite, files, site, replays, options.keep);
    vite.middlewares.use((request, response, next) => {
      recorder
        .answer(request, response)
        .then((reply) => (reply ? send(response, reply) : next()))
        .catch((error) => sendFailure(response, error));
    });
    vite.httpServer?.on('upgrade', (request, socket, head) => {
      if (isOwn(request)) recorder.tabRoutes.upgrade(request, socket, head, () => {});
    });
    return recorder;
  }

  /** Finishes the recordings that are under way. */
  async close(): Promise<void> {
    await this.uploads.stopAll();
    this.tabRoutes.close();
    await this.replays.close();
    await this.files.source.close?.();
  }

  private readonly say = (line: string): void => this.vite.config.logger.warn(`retick: ${line}`);

  private async answer(
    request: IncomingMessage,
    response: ServerResponse,
  ): Promise<Reply | undefined> {
    if (isFromViteSource(request) || isProxied(this.vite, request.url ?? '')) return undefined;
    const exchange = { url: new URL(`http://${hostOf(request)}${request.url}`), request, response };
    const destination = destinationOf(exchange);
    if (!isOwn(request)) return this.leaveUnrecorded(destination);
    const { pathname, searchParams } = exchange.url;
    const name = searchParams.get('replay');
    if (name !== null && destination === 'document') {
      return redirect(exchange, await this.replays.urlOf(name));
    }
    if (pathname === ROUTES.keep) {
      const bytes = withHeader(
        await readBody(exchange),
        (header) => this.site.finalHeader?.(header) ?? header,
      );
      return plain(200, this.replays.keep(bytes, searchParams.get('name') ?? ''));
    }
    const isRetick = pathname.startsWith(OWN_PATH) || pathname.startsWith(OUTSIDE_PATH);
    if (isRetick || (REWRITTEN.test(destination) && request.method === 'GET')) {
      response.setHeader('Cache-Control', 'no-store');
      return (
        (await this.tabRoutes.handle(exchange, this.site.locate)) ?? this.site.handle(exchange)
      );
    }
    const file = fileAt(this.vite, pathname);
    if (file) await this.files.noteServed(file);
    return undefined;
  }

  private leaveUnrecorded(destination: string): undefined {
    if (destination !== 'document' || this.hasRefused) return undefined;
    this.hasRefused = true;
    this.say('Only pages that this machine opens at localhost are recorded.');
    return undefined;
  }
}

function hostOf({ headers }: IncomingMessage): string {
  const host = String(headers.host ?? headers[':authority']);
  return URL.canParse(`http://${host}`) ? host : 'unknown';
}

/** A dev server may be open to the network, and retick's routes write files and fetch from other sites. */
function isOwn(request: IncomingMessage): boolean {
  const { headers, socket } = request;
  const { host, hostname } = new URL(`http://${hostOf(request)}`);
  const isLocalName =
    /(^|\.)localhost$|^\[::1\]$/.test(hostname) || (isIP(hostname) && LOOPBACK.test(hostname));
  if (!isLocalName || !LOOPBACK.test(socket.remoteAddress ?? '')) return false;
  if (headers.origin !== undefined && headers.origin.replace(/^https?:\/\//, '') !== host) {
    return false;
  }
  return !isSentByOtherSite(request);
}
