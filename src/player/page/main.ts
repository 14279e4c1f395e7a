// The script of the player's page for a page game.

import { messageOf } from '../../format/errors.ts';
import type { PagePlayerSetup } from '../../page/setup.ts';
import { exposeAs } from '../../run/remote.ts';
import { keepOnServer, UploadSocket } from '../../upload/client.ts';
import { followHistory, isFilmed } from '../address.ts';
import { PlayerCamera } from '../camera.ts';
import { CAMERA_GLOBAL } from '../camera-protocol.ts';
import type { Notices } from '../notices.ts';
import { Player } from '../player.ts';
import { readSetup } from '../setup.ts';
import { outcomeNotice } from '../verdict-notices.ts';
import { fromExport, fromServer } from './game-frame.ts';
import { PageReplay } from './replay.ts';

const setup = readSetup<PagePlayerSetup>();
if (isFilmed())
  exposeAs(
    CAMERA_GLOBAL,
    new PlayerCamera((screen) => PageReplay.open(setup.bytes, screen, fromServer)),
  );
else void startPlayer(setup);

async function startPlayer({ canKeep, site, ...recording }: PagePlayerSetup): Promise<void> {
  const source = site ? fromExport(site, recording.bytes) : fromServer;
  // The command also ends when its last tab closes, if it has recorded what is played here.
  const server = site
    ? undefined
    : new UploadSocket({ onEdited: (failure) => player.onEdited(failure) });
  let replay = undefined as PageReplay | undefined;
  const player: Player = new Player(
    async (file, screen) => (replay = await PageReplay.open(file, screen, source)),
    { server },
  );
  const { notices } = player.layout;
  followHistory();
  if (player.isLinked(recording)) await player.open(recording);
  if (!replay?.isRerun) return;
  await player.settled();
  const outcome = await replay.outcome();
  const { bytes } = outcome;
  const actions =
    canKeep && bytes
      ? { 'Keep as a test': () => void keep(bytes, recording.name, notices) }
      : undefined;
  notices.show('outcome', await outcomeNotice(outcome, actions));
}

async function keep(bytes: Uint8Array, name: string, notices: Notices): Promise<void> {
  try {
    notices.show('kept', { tone: 'good', title: `Kept as ${await keepOnServer(bytes, name)}` });
  } catch (error) {
    notices.show('kept', { tone: 'bad', title: 'It could not be kept', detail: messageOf(error) });
  }
}
