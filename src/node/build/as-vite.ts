// Makes esbuild read a game's imports and settings as Vite does.

import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Plugin } from 'esbuild';
import { createFilesMatcher, getTsconfig, parseTsconfig } from 'get-tsconfig';
import { portableText } from '../files/fingerprints.ts';
import { importVite, viteConfigIn, vitePathFor } from './vite-project.ts';

const PUBLIC = 'public';

/** Vite's templates keep the settings in a file that tsconfig.json only refers to. */
export function referencedTsconfig(entry: string): string | undefined {
  try {
    const nearest = getTsconfig(dirname(entry));
    return nearest?.config.references
      ?.map(({ path }) => resolve(dirname(nearest.path), path))
      .map((path) => (path.endsWith('.json') ? path : join(path, 'tsconfig.json')))
      .find((path) => createFilesMatcher({ path, config: parseTsconfig(path) })(entry));
  } catch {
    // esbuild says what is wrong with a file that it needs.
    return undefined;
  }
}

function foldersUpFrom(folder: string): string[] {
  const isTop = dirname(folder) === folder || existsSync(join(folder, 'package.json'));
  return isTop ? [folder] : [folder, ...foldersUpFrom(dirname(folder))];
}

/** The project's `public` folder, whose files are served from the root. */
export function publicFolderOf(root: string): string | undefined {
  const folders = foldersUpFrom(root);
  // With no package above it, a game's folder is its project.
  const within = existsSync(join(folders.at(-1) ?? '', 'package.json')) ? folders : [root];
  return within.map((folder) => join(folder, PUBLIC)).find(existsSync);
}

/** Vite's suffixes, and paths from the project's root. */
export function viteImports(root: string): Plugin {
  return {
    name: 'vite-imports',
    setup({ onResolve, onLoad }) {
      onResolve({ filter: /^\// }, ({ path: asked }) => {
        const [path, query] = asked.split('?');
        if (existsSync(path)) return undefined;
        const folder = publicFolderOf(root);
        if (folder && existsSync(join(folder, path))) return { path, namespace: PUBLIC };
        const file = foldersUpFrom(root)
          .map((each) => join(each, path))
          .find(existsSync);
        return file ? { path: file, suffix: query && `?${query}` } : undefined;
      });
      onLoad({ filter: /./, namespace: PUBLIC }, ({ path }) => ({
        contents: path,
        loader: 'text',
      }));
      onLoad({ filter: /./, namespace: 'file' }, ({ path, suffix }) => {
        const query = new URLSearchParams(suffix);
        if (query.has('init')) return { contents: wasmInit(path), resolveDir: dirname(path) };
        if (query.has('raw') || (query.has('inline') && path.endsWith('.css'))) {
          return { contents: portableText(readFileSync(path)), loader: 'text' };
        }
        const isUrl = ['url', 'inline', 'no-inline'].some((flag) => query.has(flag));
        return isUrl ? { contents: readFileSync(path), loader: 'dataurl' } : undefined;
      });
    },
  };
}

function wasmInit(path: string): string {
  return `import bytes from ${JSON.stringify(`./${basename(path)}`)};
    export default async (imports) => (await WebAssembly.instantiate(bytes, imports)).instance;`;
}

/** The aliases of the project's Vite config, if it has one. Loading that is slow. */
export async function viteAliases(root: string): Promise<Plugin | undefined> {
  const configFile = foldersUpFrom(root).map(viteConfigIn).find(Boolean);
  if (!configFile || !vitePathFor(configFile)) return undefined;
  const { resolveConfig } = await importVite(configFile);
  const { alias } = (
    await resolveConfig({ configFile, root: dirname(configFile), logLevel: 'silent' }, 'serve')
  ).resolve;
  return {
    name: 'vite-aliases',
    setup({ onResolve, resolve: resolveAsUsual }) {
      onResolve({ filter: /^[^.]/ }, ({ path, kind, resolveDir, pluginData }) => {
        const matches = (find: string | RegExp): boolean =>
          typeof find === 'string' ? path === find || path.startsWith(`${find}/`) : find.test(path);
        const found = pluginData ? undefined : alias.find(({ find }) => matches(find));
        return (
          found &&
          resolveAsUsual(path.replace(found.find, found.replacement), {
            kind,
            resolveDir,
            pluginData: 'aliased',
          })
        );
      });
    },
  };
}
