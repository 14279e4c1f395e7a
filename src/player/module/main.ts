// The script of a module game's page, whether it is served or exported.

import { readSetup } from '../setup.ts';
import { ModuleApp } from './app.ts';
import { serveFromPage } from './embedded-assets.ts';
import { GameCopies } from './game-copies.ts';
import type { ModuleSetup } from './setup.ts';

const setup = readSetup<ModuleSetup>();
if (setup.assets) serveFromPage(setup.assets);
void new ModuleApp(new GameCopies(setup), setup).start();
