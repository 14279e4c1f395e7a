import { basename } from 'node:path';
import { encodeValue } from '../../../format/values.ts';
import { SETUP_ID, type Setup } from '../../../player/module/setup.ts';
import type { Bundle } from '../../build/bundle.ts';
import { builtFile, playerHtml } from '../../http/player-html.ts';

/** The whole page for a module game. The user's text is in it only as base64, never as markup. */
export function gamePage(bundle: Bundle, rest: Omit<Setup, 'game'>, head = ''): string {
  const { code, entry, files, lowered } = bundle;
  const setup: Setup = { game: { code, entry: basename(entry), files, lowered }, ...rest };
  const data = Buffer.from(encodeValue(setup)).toString('base64');
  return playerHtml(
    `<script type="text/plain" id="${SETUP_ID}">${data}</script>\n` +
      `<script>${builtFile('retick-player.js')}</script>`,
    head,
  );
}
