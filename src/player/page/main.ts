// The script of the player's page for a page game.
import { OWN_PATH } from '../../page/runtime/schema.ts';
import { Player } from '../player.ts';
import { PageReplay } from './replay.ts';

const player = new Player(PageReplay.open);
const response = await fetch(`${OWN_PATH}recording`);
const name = decodeURIComponent(response.headers.get('Recording-Name') ?? '');
await player.open(new Uint8Array(await response.arrayBuffer()), name);
