import { basename, resolve } from 'node:path';
import { type BuildFields, GAME_SCRIPT, type ModuleSetup } from '../../../player/module/setup.ts';
import { verify } from '../../../run/verify.ts';
import { OWN_PATH } from '../../../upload/protocol.ts';
import type { Bundle } from '../../build/bundle.ts';
import { bundleGame } from '../../build/bundle.ts';
import { loaderFor } from '../../build/load-bundle.ts';
import { SourceMapper } from '../../build/source-mapper.ts';
import type { GameSite } from '../../driver/driver.ts';
import type { Exchange, Reply } from '../../http/exchange.ts';
import { HTML } from '../../http/exchange.ts';
import { fileReply, requestedFile } from '../../http/file-reply.ts';
import { playerHtml } from '../../http/player-html.ts';

const MAP_PATH = `${OWN_PATH}game.js.map`;

/** A module game's page, which plays live and watches in turn. */
export function moduleSite(built: Bundle, purpose: Omit<ModuleSetup, 'game'>): GameSite {
  let bundle = built;
  let sourceMapper = new SourceMapper(bundle);
  return {
    sourceFiles: () => Object.keys(bundle.files).map((name) => resolve(bundle.root, name)),
    async rebuild() {
      bundle = await bundleGame(bundle.entry);
      sourceMapper = new SourceMapper(bundle);
    },
    path: '/',
    key: bundle.entry,
    root: bundle.root,
    handle(exchange, earlier) {
      const { url } = exchange;
      if (url.pathname === MAP_PATH) return { type: 'application/json', body: bundle.map };
      if (url.pathname !== '/') return publicFile(exchange, bundle);
      const code = `${bundle.code}\n//# sourceMappingURL=${url.origin}${MAP_PATH}`;
      const setup = { ...purpose, ...(earlier && { recording: earlier }) };
      return { type: HTML, body: gamePage({ ...bundle, code }, setup) };
    },
    locate: (error) => sourceMapper.ofError(error, GAME_SCRIPT),
    resultOf: async (bytes) => (await verify(loaderFor(bundle), bytes)).result,
  };
}

export async function publicFile(
  exchange: Exchange,
  { publicFolder }: Bundle,
): Promise<Reply | undefined> {
  const file = publicFolder && (await requestedFile(exchange, publicFolder));
  return file ? fileReply(exchange, file) : undefined;
}

export function gamePage(bundle: Bundle, rest: Omit<ModuleSetup, 'game'>, head = ''): string {
  const setup: ModuleSetup = { game: { ...buildFieldsOf(bundle), code: bundle.code }, ...rest };
  return playerHtml('retick-player.js', setup, head);
}

export function buildFieldsOf({ entry, files, lowered }: Bundle): BuildFields {
  return { entry: basename(entry), files, lowered };
}
