// The script of a module game's page, whether it is served or exported.

import { exposeAs } from '../../run/remote.ts';
import { isFilmed } from '../address.ts';
import { PlayerCamera } from '../camera.ts';
import { CAMERA_GLOBAL } from '../camera-protocol.ts';
import { readSetup } from '../setup.ts';
import { ModuleApp } from './app.ts';
import { serveFromPage } from './embedded-assets.ts';
import { GameCopies } from './game-copies.ts';
import { ModuleReplay } from './replay.ts';
import type { ModuleSetup } from './setup.ts';

const setup = readSetup<ModuleSetup>();
if (setup.assets) serveFromPage(setup.assets);
const game = new GameCopies(setup);
const { recording, local } = setup;
if (recording && isFilmed()) {
  const options = { local, runsOnce: true };
  exposeAs(
    CAMERA_GLOBAL,
    new PlayerCamera((screen) => ModuleReplay.open(game, recording.bytes, screen, options)),
  );
} else void new ModuleApp(game, setup).start();
