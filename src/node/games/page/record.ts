import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { type WebSocket, WebSocketServer } from 'ws';
import { RetickError } from '../../../format/errors.ts';
import { LIMITS } from '../../../format/limits.ts';
import { printable } from '../../../format/text.ts';
import { decodeValue } from '../../../format/values.ts';
import { MAX_WARNINGS, OWN_PATH } from '../../../page/runtime/schema.ts';
import type { UplinkMessage } from '../../../page/setup.ts';
import { type Exchange, plain, type Reply, serve } from '../../http/server.ts';
import type { Recorded } from '../../scripts/record-headless.ts';
import { preferredPort, type RecordSession } from '../../serve/options.ts';
import type { Target } from '../open-game.ts';
import { INJECTED_PATH } from './rewrite-html.ts';
import { destinationOf, injectedScript, PageSite } from './site.ts';
import { Take } from './take.ts';

/** How long a page gets to send its last piece, and a reloaded page to come back. */
const LAST_PIECE_MS = 5000;
const RELOAD_MS = 10_000;
const CLOSED_TAB_MS = 300;

// The Stop button has a page of its own, so that nothing of retick's is in the game's.
const CONTROLS = `<!doctype html><html lang="en"><meta charset="utf-8"><title>retick</title>
<meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">
<body style="font:1.2rem system-ui;text-align:center;margin-top:20vh">
<form method="post"><p>The game is being recorded.</p><button style="font:inherit">Stop</button></form>`;

export async function recordPage(target: Target, session: RecordSession): Promise<void> {
  const { local, checkEvery = 1 } = session.options;
  if (local !== undefined || checkEvery !== 1 || session.evidence) {
    throw new RetickError(
      'usage',
      '--local, --check-every and --evidence are for module games, and this is a page.',
    );
  }
  const site = new PageSite(target);
  const studio = new Studio(site, session, target.watch);
  const uplinks = new WebSocketServer({ noServer: true, maxPayload: 2 * LIMITS.chunkBytes });
  const server = await serve({
    port: session.port,
    preferredPort: preferredPort(site.root + site.entryPath),
    handle: (exchange) => studio.answer(exchange),
    upgrade(request, socket, head) {
      if (request.url !== `${OWN_PATH}uplink`) socket.destroy();
      else uplinks.handleUpgrade(request, socket, head, (uplink) => studio.connect(uplink));
    },
  });
  try {
    await session.onListening(
      new URL(site.entryPath.replace(/^\/index\.html$/, '/'), server.url).href,
    );
    const controls = new URL(OWN_PATH, server.url);
    session.say(
      `Recording. To finish, close the tab, press Ctrl+C here, or press Stop at ${controls}`,
    );
    await studio.finished();
  } finally {
    for (const uplink of uplinks.clients) uplink.terminate();
    await server.close();
  }
}

/** Each load of the page is a take, with a file of its own. */
class Studio {
  private readonly site: PageSite;
  private readonly session: RecordSession;
  private readonly watch: string | undefined;
  private readonly uplinks = new Set<WebSocket>();
  private readonly over = new AbortController();
  private readonly said = new Set<string>();
  private takes = 0;
  /** A take that nobody played in. The next one replaces it. */
  private idle: { take: Take; recorded: Recorded } | undefined;
  private pageIsComing = false;
  private leaving: NodeJS.Timeout | undefined;
  private failure: unknown;

  constructor(site: PageSite, session: RecordSession, watch: string | undefined) {
    this.site = site;
    this.session = session;
    this.watch = watch;
  }

  async answer(exchange: Exchange): Promise<Reply> {
    const { site, watch } = this;
    const { pathname } = exchange.url;
    if (pathname === OWN_PATH) {
      if (exchange.request.method !== 'POST') return { type: 'text/html', body: CONTROLS };
      exchange.response.once('finish', () => this.over.abort());
      return plain(200, 'The recording has been saved. You can close the game.');
    }
    if (pathname === INJECTED_PATH) {
      const { seed, startTime, params } = this.session.options;
      const start = { seed, params, startTime: startTime?.valueOf() };
      const { name, entryPath } = site;
      return injectedScript({
        ...start,
        name,
        entryPath,
        watch,
        lowered: true,
        files: this.files(),
      });
    }
    const injects = destinationOf(exchange) === 'document';
    const reply = await site.answer(exchange, { injects, lowered: true, replaying: false });
    if (injects && reply.type.startsWith('text/html')) {
      this.pageIsComing = true;
      if (this.leaving) this.leaveSoon();
    }
    return reply;
  }

  connect(uplink: WebSocket): void {
    clearTimeout(this.leaving);
    this.leaving = undefined;
    this.pageIsComing = false;
    this.uplinks.add(uplink);
    this.guarded(() => {
      this.idle?.take.discard();
      if (this.idle) this.takes--;
      else if (this.takes > 0) {
        this.session.say('The page was loaded again, so another file begins.');
      }
      this.idle = undefined;
      const take = new Take(this.session.destination, ++this.takes === 1);
      uplink.on('message', (data: Buffer) => this.guarded(() => this.receive(take, data)));
      uplink.on('close', () => this.guarded(() => this.finish(take)));
    });
    uplink.on('error', () => uplink.terminate());
    uplink.on('close', () => {
      this.uplinks.delete(uplink);
      if (this.uplinks.size === 0) this.leaveSoon();
    });
  }

  async finished(): Promise<void> {
    const ended = AbortSignal.any([this.session.signal, this.over.signal]);
    if (!ended.aborted) await once(ended, 'abort');
    await Promise.all(
      Array.from(this.uplinks, async (uplink) => {
        const closed = new Promise((resolve) => uplink.once('close', resolve));
        uplink.send('stop');
        await Promise.race([closed, sleep(LAST_PIECE_MS, undefined, { ref: false })]);
        uplink.terminate();
        await closed;
      }),
    );
    clearTimeout(this.leaving);
    if (this.failure) throw this.failure;
    if (this.idle) this.session.onRecorded(this.idle.recorded);
    if (this.takes === 0) this.session.say('The page was never opened, so nothing was recorded.');
  }

  private receive(take: Take, data: Buffer): void {
    const message = decodeValue(data) as UplinkMessage;
    if ('piece' in message) take.add(message.piece, message.result);
    else if (!this.said.has(message.warning) && this.said.size < MAX_WARNINGS) {
      this.said.add(message.warning);
      this.session.say(`Warning: ${printable(message.warning, 1000)}`);
    }
  }

  private finish(take: Take): void {
    const recorded = take.finish(this.files());
    if (!recorded) return;
    if (take.played || this.uplinks.size > 1) this.session.onRecorded(recorded);
    else this.idle = { take, recorded };
  }

  private files(): Record<string, string> {
    return Object.fromEntries([...this.site.served].sort(([a], [b]) => (a < b ? -1 : 1)));
  }

  private leaveSoon(): void {
    clearTimeout(this.leaving);
    this.leaving = setTimeout(
      () => this.over.abort(),
      this.pageIsComing ? RELOAD_MS : CLOSED_TAB_MS,
    );
  }

  private guarded(run: () => void): void {
    try {
      run();
    } catch (error) {
      this.failure ??= error;
      this.over.abort();
    }
  }
}
