import type { Plugin } from 'esbuild';

/** Text to use in place of some of a game's files, by their real paths. */
export type Overlay = Record<string, string>;

export function overlayPlugin(overlay: Overlay): Plugin {
  return {
    name: 'overlay',
    setup({ onLoad }) {
      onLoad({ filter: /./, namespace: 'file' }, ({ path, with: { type } }) => {
        if (!Object.hasOwn(overlay, path)) return undefined;
        return { contents: overlay[path], loader: type === 'bytes' ? 'binary' : 'default' };
      });
    },
  };
}
