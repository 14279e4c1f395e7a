import { basename, resolve } from 'node:path';
import {
  type BuildFields,
  GAME_GLOBAL,
  GAME_SCRIPT,
  type ModuleSetup,
  UNSEEN_SCRIPTS,
} from '../../../player/module/setup.ts';
import { verify } from '../../../run/verify.ts';
import { OWN_PATH } from '../../../upload/protocol.ts';
import { type Bundle, bundleGame } from '../../build/bundle.ts';
import { editedOf, mapBackThrough } from '../../build/edits.ts';
import { isLua } from '../../build/game-entry.ts';
import { debuggerStatementsIn, hiddenFromDebugger } from '../../build/hide-from-debugger.ts';
import { loaderFor } from '../../build/load-bundle.ts';
import { SourceMapper } from '../../build/source-mapper.ts';
import type { GameSite, GameSpec } from '../../driver/driver.ts';
import { type Exchange, HTML, type Reply, scriptReply } from '../../http/exchange.ts';
import { fileReply, requestedFile } from '../../http/file-reply.ts';
import { playerHtml } from '../../http/player-html.ts';
import { tracedBundle } from './query.ts';

export const GAME_PATH = OWN_PATH + GAME_SCRIPT;
const MAP_PATH = `${OWN_PATH}game.js.map`;

/** A module game's page, which plays live and watches in turn. */
export function moduleSite(
  spec: GameSpec,
  built: Bundle,
  purpose: Omit<ModuleSetup, 'game'>,
): GameSite {
  let bundle = built;
  let sourceMapper = new SourceMapper(bundle);
  let tracedMapper: SourceMapper | undefined;
  const unseenCode = (isTraced: boolean): string => {
    const code = hiddenFromDebugger(bundle.code).toString();
    if (!isTraced || isLua(bundle.entry)) return code;
    const traced = editedOf(tracedBundle({ ...bundle, code }));
    tracedMapper = new SourceMapper(bundle, mapBackThrough([traced]));
    return traced.code;
  };
  return {
    game: { ...spec, local: purpose.local },
    sourceFiles: () => Object.keys(bundle.files).map((name) => resolve(bundle.root, name)),
    async rebuild() {
      bundle = await bundleGame(bundle.entry);
      sourceMapper = new SourceMapper(bundle);
    },
    path: '/',
    key: bundle.entry,
    root: bundle.root,
    handle(exchange, linked) {
      const { url } = exchange;
      if (url.pathname === MAP_PATH) return { type: 'application/json', body: bundle.map };
      if (url.pathname === OWN_PATH + UNSEEN_SCRIPTS.plain) return gameScript(unseenCode(false));
      if (url.pathname === OWN_PATH + UNSEEN_SCRIPTS.traced) return gameScript(unseenCode(true));
      if (url.pathname === GAME_PATH)
        return gameScript(`${bundle.code}\n//# sourceMappingURL=${url.origin}${MAP_PATH}`);
      if (url.pathname !== '/') return publicFile(exchange, bundle);
      const isDebugged = debuggerStatementsIn(bundle.code).length > 0;
      const setup = { ...purpose, isDebugged, ...(linked && { recording: linked }) };
      const head = `<script src="${GAME_PATH}"></script>`;
      return { type: HTML, body: gamePage({ game: buildFieldsOf(bundle), ...setup }, head) };
    },
    locate: (error) =>
      sourceMapper.ofError(error, GAME_SCRIPT) ??
      tracedMapper?.ofError(error, UNSEEN_SCRIPTS.traced),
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

export function gameScript(code: string): Reply {
  return scriptReply(`${GAME_GLOBAL}=${code}`);
}

export function gamePage(setup: ModuleSetup, head: string): string {
  return playerHtml('retick-player.js', setup, head);
}

export function buildFieldsOf({ entry, files, lowered }: Bundle): BuildFields {
  return { entry: basename(entry), files, lowered };
}
