// The script of a module game's page, whether it is served or exported.

import type { BundledGame } from '../../run/bundled.ts';
import { readSetup } from '../setup.ts';
import { ModuleApp } from './app.ts';
import { serveFromPage } from './embedded-assets.ts';
import { browserLoader } from './loader.ts';
import { GAME_SCRIPT, type ModuleSetup } from './setup.ts';

const setup = readSetup<ModuleSetup>();
if (setup.assets) serveFromPage(setup.assets);
// biome-ignore lint/security/noGlobalEval: the game's own bundle; a recording never gets here
const game: BundledGame = globalThis.eval(`${setup.game.code}\n//# sourceURL=${GAME_SCRIPT}`);
void new ModuleApp(browserLoader(game, setup.game), setup).start();
