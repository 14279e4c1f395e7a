import { readFileSync } from 'node:fs';

/** A file that the build puts at the top of dist/. */
export function builtFile(name: string): string {
  return readFileSync(new URL(`../../../dist/${name}`, import.meta.url), 'utf8');
}

/** A page with the player's styles. `body` and `head` are markup, such as a script. */
export function playerHtml(body: string, head = ''): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">${head}
<meta name="viewport" content="width=device-width, initial-scale=1, viewport-fit=cover">
<title>retick</title>
<link rel="icon" href="data:,">
<style>${builtFile('retick-player.css')}</style>
<body>
<noscript>This player needs JavaScript.</noscript>
${body}
</html>
`;
}
