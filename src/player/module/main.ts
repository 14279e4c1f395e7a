// The script of a module game's page, whether it is served or exported.
import { fromBase64 } from '../../format/bytes.ts';
import { decodeValue } from '../../format/values.ts';
import * as library from '../../index.ts';
import { type BundledGame, bundledLoader, requireNothing } from '../../run/bundled.ts';
import { ModuleApp } from './app.ts';
import { serveFromPage } from './embedded-assets.ts';
import { GAME_SCRIPT, SETUP_ID, type Setup } from './setup.ts';

// A journal call lies several frames below the game's own line.
Error.stackTraceLimit = 40;

const setup = decodeValue(
  fromBase64(document.getElementById(SETUP_ID)?.textContent ?? ''),
) as Setup;
const { code, entry, files, lowered } = setup.game;
if (setup.assets) serveFromPage(setup.assets);

// biome-ignore lint/security/noGlobalEval: the game's own bundle; a recording never gets here
const evaluate: BundledGame = globalThis.eval(`${code}\n//# sourceURL=${GAME_SCRIPT}`);
const url = new URL(encodeURIComponent(entry), location.href).href;
const game = bundledLoader(evaluate, { library, require: requireNothing, url }, { files, lowered });

void new ModuleApp(game, setup).start();
