// The player's styles, and the script of a module game's page. Pages have both inline.
import { build } from 'esbuild';

await build({
  entryPoints: [
    { in: 'src/player/player.css', out: 'retick-player' },
    { in: 'src/player/module/main.ts', out: 'retick-player' },
  ],
  outdir: 'dist',
  bundle: true,
  minify: true,
  target: 'es2022',
});
