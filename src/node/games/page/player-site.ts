import { realpathSync } from 'node:fs';
import { readHeader } from '../../../format/header.ts';
import { RecordingReader } from '../../../format/recording-reader.ts';
import { decodeValue } from '../../../format/values.ts';
import { factsOf } from '../../../page/runtime/schema.ts';
import { type FrameRequest, OPEN_PATH, type PagePlayerSetup } from '../../../page/setup.ts';
import type { NamedRecording } from '../../../player/setup.ts';
import { OWN_PATH, ROUTES } from '../../../upload/protocol.ts';
import type { GameSite } from '../../driver/driver.ts';
import { destinationOf, HTML, plain, readBody, redirect } from '../../http/exchange.ts';
import { playerHtml } from '../../http/player-html.ts';
import { isolate } from './isolation.ts';
import type { PageReplaySite } from './replay-site.ts';

type PlayerPurpose = {
  /** The recording that the player's address stands for. */
  recordingFor(url: URL): NamedRecording;
  /** Saves a recording as a test, and gives its path. */
  keep?(bytes: Uint8Array, name: string): string;
};

/** The player, with the game in a frame. */
export function playerSite(
  replays: PageReplaySite,
  { recordingFor, keep }: PlayerPurpose,
): GameSite {
  return {
    path: OWN_PATH,
    key: `${realpathSync.native(replays.builds.spec.path)} in the player`,
    locate: replays.locate,
    sourceFiles: () => replays.servedFiles,
    close: () => replays.close(),
    game: replays.builds.spec,
    async handle(exchange, linked) {
      const { url, response } = exchange;
      if (url.pathname === OWN_PATH) {
        const recording = linked ?? recordingFor(url);
        if (factsOf(readHeader(recording.bytes)).isolated) isolate(exchange);
        // This is what keeps the game's frame from going to another site.
        response.setHeader('Content-Security-Policy', "frame-src 'self'");
        const setup: PagePlayerSetup = { ...recording, canKeep: keep !== undefined };
        return { type: HTML, body: playerHtml('retick-page-player.js', setup) };
      }
      if (url.pathname === OPEN_PATH) {
        const { bytes, ...purpose } = decodeValue(await readBody(exchange)) as FrameRequest;
        const painting = purpose.unseen ? undefined : true;
        const visit = await replays.prepare(new RecordingReader(bytes), {
          ...purpose,
          painting,
          framed: true,
        });
        return { type: 'application/json', body: JSON.stringify(visit) };
      }
      if (url.pathname === ROUTES.keep && keep) {
        const bytes = replays.asOfThisBuild(await readBody(exchange));
        return plain(200, keep(bytes, url.searchParams.get('name') ?? ''));
      }
      // The game is only ever the player's frame.
      if (destinationOf(exchange) === 'document') return redirect(exchange, OWN_PATH);
      return replays.handle(exchange);
    },
  };
}
