import { encodeValue } from '../../format/values.ts';
import { SETUP_ID } from '../../player/setup.ts';
import { builtFile } from '../files/paths.ts';

/** The player's page. The user's text is in it only as base64, never as markup. */
export function playerHtml(script: string, setup: object, head = ''): string {
  const data = Buffer.from(encodeValue(setup)).toString('base64');
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">${head}
<meta name="viewport" content="width=device-width, initial-scale=1, viewport-fit=cover">
<title>retick</title>
<link rel="icon" href="data:,">
<style>${builtFile('retick-player.css')}</style>
<body>
<noscript>This player needs JavaScript.</noscript>
<script type="text/plain" id="${SETUP_ID}">${data}</script>
<script>${builtFile(script)}</script>
</html>
`;
}
