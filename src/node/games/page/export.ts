import { basename, join } from 'node:path';
import { unescape as decodeUrl } from 'node:querystring';
import { buffer } from 'node:stream/consumers';
import { defined } from '../../../format/assert.ts';
import { RetickError } from '../../../format/errors.ts';
import { RecordingReader } from '../../../format/recording-reader.ts';
import { outsideUrlOf } from '../../../page/runtime/outside-files.ts';
import { factsOf } from '../../../page/runtime/schema.ts';
import type { PagePlayerSetup } from '../../../page/setup.ts';
import type { NamedRecording } from '../../../player/setup.ts';
import type { ReplayVisit } from '../../../run/remote.ts';
import { playedToEnd } from '../../../run/verdict.ts';
import { OWN_PATH } from '../../../upload/protocol.ts';
import type { BrowserEngine } from '../../browsers/engines.ts';
import { BrowserReplayer, type ReplaySite } from '../../driver/browser-replayer.ts';
import type { ExportedPage, PageExportOptions } from '../../driver/driver.ts';
import { filesAt, portablePath } from '../../files/paths.ts';
import type { Exchange, Reply } from '../../http/exchange.ts';
import { checkExportSize, OFFLINE, playerHtml } from '../../http/player-html.ts';
import { embedFiles, type SentFiles } from './embed-files.ts';
import { urlPathOf } from './file-source.ts';
import { isOutsideName } from './outside-source.ts';
import type { PageReplayOptions, PageReplaySite } from './replay-site.ts';

/** Replays a page once in a browser, and puts all that it was sent into a player's page. */
export async function exportPageGame(
  replays: PageReplaySite,
  { name, bytes }: NamedRecording,
  { include = [], engine = 'chromium', say }: PageExportOptions,
): Promise<ExportedPage> {
  const sent: SentFiles = new Map();
  const recording = new RecordingReader(bytes);
  let prepared!: ReplayVisit;
  const site: ReplaySite<PageReplayOptions> = {
    webgl: true,
    locate: replays.locate,
    prepare: async (...args) => (prepared = await replays.prepare(...args)),
    handle: (exchange) => handleAndKeep(sent, exchange, replays.handle),
    close: () => replays.close(),
  };
  const replayer = await BrowserReplayer.start(site, engine as BrowserEngine);
  try {
    const session = await replayer.open(recording, { framed: true, painting: true });
    const { status, message } = defined(
      await session.runTo(Number.MAX_SAFE_INTEGER),
      'a replay ends',
    );
    if (status === 'error') throw new RetickError('game-failed', message);
    if (!playedToEnd(status)) say(`Warning: it ${status}, and the page will say so. ${message}`);
    // A browser with no window may not ask for all that a viewer's does, such as a hidden element's picture.
    const { root, entryPath } = replays.files.source;
    const named = [...Object.keys(recording.header.files), ...filesUnder(root, include)].filter(
      (each) => !isOutsideName(each),
    );
    const page = new URL(prepared.path, replayer.url);
    for (const file of named) {
      const url = new URL(urlPathOf(root, join(root, file)), page);
      if (!sent.has(url.pathname) && !/\.([cm]?[jt]sx?|html?)$/.test(file)) {
        await (await fetch(url)).arrayBuffer();
      }
    }
    const { recording: _, ...setup } = replays.setup;
    const { origin = 'http://127.0.0.1' } = factsOf(recording.header);
    const exported = {
      ...embedFiles(sent, page.pathname + page.search),
      setup,
      known: prepared.known,
      address: origin + prepared.path,
    };
    checkExportSize(exported.files.map(({ body }) => body.length));
    const player: PagePlayerSetup = { name, bytes, site: exported };
    const assets = [...sent.keys()]
      .filter((path) => !path.startsWith(OWN_PATH))
      .map((path) => outsideUrlOf(path) ?? decodeUrl(path.slice(1)));
    return {
      html: playerHtml('retick-page-player.js', player, OFFLINE),
      assets: assets.map((each) => each || basename(entryPath)),
    };
  } finally {
    await replayer.close();
  }
}

async function handleAndKeep(
  sent: SentFiles,
  exchange: Exchange,
  handle: PageReplaySite['handle'],
): Promise<Reply> {
  const { url, request, response } = exchange;
  const path = url.pathname + url.search;
  delete request.headers.range;
  const reply = await handle(exchange);
  const { status = 200, type, body } = reply;
  if (status === 303) sent.set(path, { movedTo: String(response.getHeader('Location')) });
  if (status !== 200) return reply;
  const bytes =
    typeof body === 'string' || body instanceof Uint8Array ? Buffer.from(body) : await buffer(body);
  sent.set(path, { type, bytes });
  return { type, body: bytes };
}

/** The files that these paths name or hold, from the site's root. */
function filesUnder(root: string, paths: readonly string[]): string[] {
  return paths.flatMap((path) => filesAt(path)).map((file) => portablePath(root, file));
}
