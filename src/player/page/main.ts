import { deserializeError } from '../../format/error-data.ts';
import { messageOf } from '../../format/errors.ts';
import type { PagePlayerSetup } from '../../page/setup.ts';
import { keepOnServer, locateOnServer, UploadSocket } from '../../upload/client.ts';
import { followHistory } from '../address.ts';
import { Player } from '../player.ts';
import { readSetup } from '../setup.ts';
import { outcomeNotice } from '../verdict-notices.ts';
import { PageReplay } from './replay.ts';

// The script of the player's page for a page game.

const { canKeep, ...recording } = readSetup<PagePlayerSetup>();
// The command also ends when its last tab closes, if it has recorded what is played here.
const server = new UploadSocket({ onEdited: (failure) => player.onEdited(failure) });
let replay: PageReplay | undefined;
const player: Player = new Player(
  async (file, screen) => {
    replay = await PageReplay.open(file, screen);
    return replay;
  },
  { server },
);
const { notices } = player.layout;

async function keep(file: Uint8Array): Promise<void> {
  try {
    notices.show('kept', {
      tone: 'good',
      title: `Kept as ${await keepOnServer(file, recording.name)}`,
    });
  } catch (error) {
    notices.show('kept', { tone: 'bad', title: 'It could not be kept', detail: messageOf(error) });
  }
}

async function start(): Promise<void> {
  followHistory();
  if (player.isLinked(recording)) await player.open(recording);
  if (!replay?.isRerun) return;
  await player.settled();
  const { thrown, bytes: file, ...outcome } = await replay.outcome();
  const place = thrown && (await locateOnServer(deserializeError(thrown)));
  const message = place ? `${outcome.message}\nat ${place}` : outcome.message;
  const actions = canKeep && file ? { 'Keep as a test': () => void keep(file) } : undefined;
  notices.show('outcome', outcomeNotice({ ...outcome, message }, actions));
}

void start();
