// The player's styles and scripts, and the script that replays a module game with no player.
import { build } from 'esbuild';

await build({
  entryPoints: [
    { in: 'src/player/player.css', out: 'retick-player' },
    { in: 'src/player/module/main.ts', out: 'retick-player' },
    { in: 'src/player/page/main.ts', out: 'retick-page-player' },
    { in: 'src/player/module/headless-main.ts', out: 'retick-headless' },
  ],
  outdir: 'dist',
  bundle: true,
  minify: true,
  target: 'es2022',
});
