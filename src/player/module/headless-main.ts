// The script of the page in which a command replays a module game, with no player.

import { decodeValue } from '../../format/values.ts';
import { Playback } from '../../run/playback.ts';
import { exposeToNode, progressOf } from '../../run/remote.ts';
import { realNow } from '../../sources/event-loop.ts';
import { flatten } from '../../state/flat-tree.ts';
import { toStateTree } from '../../state/tree.ts';
import { browserLoader, servedGame } from './loader.ts';
import { HEADLESS_ROUTES, type HeadlessJob } from './setup.ts';

let playback: Playback;

async function download(path: string): Promise<Uint8Array> {
  return new Uint8Array(await (await fetch(path)).arrayBuffer());
}

exposeToNode({
  async open() {
    const bundled = servedGame();
    const { game, options } = decodeValue(await download(HEADLESS_ROUTES.job)) as HeadlessJob;
    const recording = await download(HEADLESS_ROUTES.recording);
    playback = await Playback.open(browserLoader(bundled, game), recording, options);
    return playback.changed;
  },
  async playTo(tick, budgetMs) {
    const deadline = realNow() + budgetMs;
    while (playback.tick < tick && !playback.stop && realNow() < deadline) playback.step();
    return progressOf(playback.tick, playback.stop && playback.report(playback.stop));
  },
  state: () => flatten(toStateTree(playback.simulation.state, playback.simulation.game)),
});
