// The script of the player's page for a page game.
import { locateOnServer, UploadSocket } from '../../upload/client.ts';
import { Player } from '../player.ts';
import { type NamedRecording, readSetup } from '../setup.ts';
import { PageReplay } from './replay.ts';

// The command ends when its last tab closes, if it has recorded what is played here.
new UploadSocket();
const { bytes, name } = readSetup<NamedRecording>();
void new Player(PageReplay.open, { locate: locateOnServer }).open(bytes, name);
