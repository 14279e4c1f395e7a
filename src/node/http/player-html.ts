import { RetickError } from '../../format/errors.ts';
import { encodeValue } from '../../format/values.ts';
import { SETUP_ID } from '../../player/setup.ts';
import { builtFile } from '../files/paths.ts';

// Whatever the game tries, the browser lets no request leave the page.
export const OFFLINE = `<meta http-equiv="Content-Security-Policy" content="default-src data: blob: 'unsafe-inline' 'unsafe-eval'; form-action 'none'">`;

// As base64 they must fit in one string, in any browser.
const MAX_EMBEDDED_BYTES = 256 * 1024 * 1024;

export function checkExportSize(sizes: number[]): void {
  if (sizes.reduce((sum, size) => sum + size, 0) <= MAX_EMBEDDED_BYTES) return;
  throw new RetickError('limit', 'An exported page may hold at most 256 MiB of files.', {
    limit: 'exportBytes',
  });
}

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
