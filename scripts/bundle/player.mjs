// The player's styles, which every page of it has inline.
import { build } from 'esbuild';

await build({
  entryPoints: { 'retick-player': 'src/player/player.css' },
  outdir: 'dist',
  bundle: true,
  minify: true,
});
