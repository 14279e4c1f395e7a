import { once } from 'node:events';
import { basename } from 'node:path';
import { messageOf, RetickError } from '../../../format/errors.ts';
import { OWN_PATH } from '../../../page/runtime/schema.ts';
import type { PageVisit } from '../../../page/setup.ts';
import { describeChanges } from '../../../run/policy.ts';
import { readInput } from '../../files/read.ts';
import { newestRecording } from '../../files/recording-names.ts';
import { builtFile, playerHtml } from '../../http/player-html.ts';
import { type Exchange, plain, type Reply, readBody, serve } from '../../http/server.ts';
import type { Session } from '../../serve/options.ts';
import type { Target } from '../open-game.ts';
import { openPageRecording, ReplaySite } from './replay-site.ts';
import { destinationOf, PageSite } from './site.ts';

/** With no `file`, it plays the newest recording of the game in the working folder. */
export async function playPage(
  target: Target,
  file: string | undefined,
  session: Session,
): Promise<void> {
  const replays = new ReplaySite(new PageSite(target));
  const path = file ?? newestRecording('.', replays.site.name);
  const recording = readInput(path);
  const open = async (bytes: Uint8Array): Promise<PageVisit> => {
    const reader = openPageRecording(bytes);
    if (reader.lastTick < 0) {
      throw new RetickError('usage', 'It was cut short before its first tick.');
    }
    const changed = await replays.changes(reader);
    return {
      changed,
      path: replays.prepare(reader, bytes, { watch: target.watch, painting: true }),
    };
  };
  const { changed } = await open(recording).catch((error) => {
    throw new RetickError('usage', `Cannot play ${path}. ${messageOf(error)}`);
  });
  if (changed.length > 0) {
    session.say(`Warning: the build differs from that of ${path}: ${describeChanges(changed)}.`);
  }

  const handle = async (exchange: Exchange): Promise<Reply> => {
    const { url, request, response } = exchange;
    switch (url.pathname) {
      case OWN_PATH:
        // This is what keeps the game's frame from going to another site.
        response.setHeader('Content-Security-Policy', "frame-src 'self'");
        return {
          type: 'text/html',
          body: playerHtml('<script type="module" src="player.js"></script>'),
        };
      case `${OWN_PATH}player.js`:
        return { type: 'text/javascript', body: builtFile('retick-page-player.js') };
      case `${OWN_PATH}recording`:
        response.setHeader('Recording-Name', encodeURIComponent(basename(path)));
        return { type: 'application/octet-stream', body: recording };
      case `${OWN_PATH}open`:
        return {
          type: 'application/json',
          body: JSON.stringify(await open(await readBody(request))),
        };
    }
    // The game is only ever the player's frame.
    if (destinationOf(exchange) !== 'document') return replays.answer(exchange);
    response.setHeader('Location', OWN_PATH);
    return plain(302, '');
  };
  const server = await serve({ port: session.port, handle });
  try {
    session.say(`Playing ${path}. Press Ctrl+C to end.`);
    await session.onListening(new URL(OWN_PATH, server.url).href);
    if (!session.signal.aborted) await once(session.signal, 'abort');
  } finally {
    await server.close();
  }
}
