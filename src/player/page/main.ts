import { deserializeError } from '../../format/error-data.ts';
import { messageOf } from '../../format/errors.ts';
import type { PagePlayerSetup } from '../../page/setup.ts';
import { keepOnServer, locateOnServer, UploadSocket } from '../../upload/client.ts';
import { Player } from '../player.ts';
import { outcomeNotice } from '../rerun-on-save.ts';
import { readSetup } from '../setup.ts';
import { PageReplay } from './replay.ts';

// The script of the player's page for a page game.

const { bytes, name, canKeep } = readSetup<PagePlayerSetup>();
let replay: PageReplay | undefined;
const player = new Player(
  async (file, screen) => {
    replay = await PageReplay.open(file, screen);
    return replay;
  },
  { locate: locateOnServer },
);
const { notices } = player.layout;
// The command also ends when its last tab closes, if it has recorded what is played here.
new UploadSocket({ onEdited: (failure) => player.onEdited(failure) });

async function keep(file: Uint8Array): Promise<void> {
  try {
    notices.show('kept', { tone: 'good', title: `Kept as ${await keepOnServer(file, name)}` });
  } catch (error) {
    notices.show('kept', { tone: 'bad', title: 'It could not be kept', detail: messageOf(error) });
  }
}

async function start(): Promise<void> {
  await player.open(bytes, name);
  if (!replay?.isRerun) return;
  await player.settled();
  const { thrown, bytes: file, ...outcome } = await replay.outcome();
  const place = thrown && (await locateOnServer(deserializeError(thrown)));
  const message = place ? `${outcome.message}\nat ${place}` : outcome.message;
  const actions = canKeep && file ? { 'Keep as a test': () => void keep(file) } : undefined;
  notices.show('outcome', outcomeNotice({ ...outcome, message }, actions));
}

void start();
