import { readHeader } from '../../../format/header.ts';
import { RecordingReader } from '../../../format/recording-reader.ts';
import { factsOf } from '../../../page/runtime/schema.ts';
import { OPEN_PATH } from '../../../page/setup.ts';
import type { NamedRecording } from '../../../player/setup.ts';
import { OWN_PATH } from '../../../upload/protocol.ts';
import type { GameSite } from '../../driver/driver.ts';
import { destinationOf, HTML, readBody, redirect } from '../../http/exchange.ts';
import { playerHtml } from '../../http/player-html.ts';
import { isolate } from './isolation.ts';
import type { PageReplaySite } from './replay-site.ts';

/** The player, with the game in a frame. */
export function playerSite(replays: PageReplaySite, recording: NamedRecording): GameSite {
  const { isolated } = factsOf(readHeader(recording.bytes));
  return {
    path: OWN_PATH,
    key: `${replays.files.root} in the player`,
    locate: replays.locate,
    async handle(exchange) {
      const { url, response } = exchange;
      if (url.pathname === OWN_PATH) {
        if (isolated) isolate(exchange);
        // This is what keeps the game's frame from going to another site.
        response.setHeader('Content-Security-Policy', "frame-src 'self'");
        return { type: HTML, body: playerHtml('retick-page-player.js', recording) };
      }
      if (url.pathname === OPEN_PATH) {
        const opened = new RecordingReader(await readBody(exchange));
        const visit = await replays.prepare(opened, { painting: true, framed: true });
        return { type: 'application/json', body: JSON.stringify(visit) };
      }
      // The game is only ever the player's frame.
      if (destinationOf(exchange) === 'document') return redirect(exchange, OWN_PATH);
      return replays.handle(exchange);
    },
  };
}
