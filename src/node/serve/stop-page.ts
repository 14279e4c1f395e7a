// A game that is recorded as it is has no Stop button, so that has a page of its own.

import { messageOf } from '../../format/errors.ts';
import { HTML, plain, type Reply } from '../http/exchange.ts';
import type { UploadReceiver } from './upload-receiver.ts';

const HEAD = `<!doctype html><html lang="en"><meta charset="utf-8"><title>retick</title>
<meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">
<style>body { font: 1.2rem system-ui; text-align: center; margin-top: 20vh }
button { font: inherit; margin: .25rem; padding: .4rem 1rem }</style><body>`;

export const STOP_PAGE: Reply = {
  type: HTML,
  body: `${HEAD}<form method="post"><p>The game is being recorded.</p>
<button>Stop</button><button formaction="?watch">Stop and watch</button></form>`,
};

/** What the person sees after Stop. It is plain text, since a file's name could be anything. */
export function stoppedPage({ files, failure }: UploadReceiver): Reply {
  if (failure) return plain(200, `The recording could not be saved. ${messageOf(failure)}`);
  if (files.size === 0) return plain(200, 'Nothing was recorded: the game had not started.');
  return plain(200, `Saved as ${[...files.values()].join(', ')}. You can close the game.`);
}
