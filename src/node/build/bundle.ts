import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, extname, resolve } from 'node:path';
import remapping from '@jridgewell/remapping';
import type { BuildFailure, Loader, Message, Plugin, ResolveResult } from 'esbuild';
import { type BuildProblem, RetickError } from '../../format/errors.ts';
import { fingerprintFiles, portableText } from '../files/fingerprints.ts';
import { isOwnFile, shownPath } from '../files/paths.ts';
import { build } from '../files/require.ts';
import { publicFolderOf, referencedTsconfig, viteAliases, viteImports } from './as-vite.ts';
import { exposeClasses } from './expose-classes.ts';
import { entrySource } from './game-entry.ts';
import { lowerExponent } from './lower-exponent.ts';
import { type Overlay, overlayPlugin } from './overlay.ts';
import { GAME, MARK_IMPORT, META, wrapBundle } from './wrap-bundle.ts';

/** A game and all that it imports, as text that runs on any engine. */
export type Bundle = {
  /** The real path of the game's file, and its folder. */
  entry: string;
  root: string;
  /** The source of a `BundledGame`: one function expression. */
  code: string;
  /** The source map of `code`, as JSON. Its sources are paths from `root`. */
  map: string;
  /** The fingerprint of each file and package that went into it. */
  files: Record<string, string>;
  /** Whether `**` has been made portable. */
  lowered: boolean;
  publicFolder?: string;
  /** The game as it was compiled when files had format version 1, if that was otherwise. */
  version1?: Bundle;
};

const ASSETS: [Loader, string][] = [
  ['dataurl', 'png jpg jpeg gif webp avif svg bmp ico glb gltf ttf otf woff woff2'],
  ['dataurl', 'ogg opus mp3 wav m4a aac flac mp4 webm'],
  ['binary', 'wasm bin'],
  ['text', 'txt csv glsl vert frag lua'],
];
const LOADERS = Object.fromEntries(
  ASSETS.flatMap(([loader, list]) => list.split(' ').map((each) => [`.${each}`, loader])),
);

const DEFINES = {
  'import.meta': META,
  __dirname: `${META}.dirname`,
  __filename: `${META}.filename`,
  // As in a production build by Vite, so that one source serves both.
  'import.meta.env':
    '{ "MODE": "production", "PROD": true, "DEV": false, "SSR": false, "BASE_URL": "/" }',
  'process.env.NODE_ENV': '"production"',
};

/** Text that reads the same wherever it has the same fingerprint. */
const assetImports: Plugin = {
  name: 'asset-imports',
  setup({ onLoad }) {
    onLoad({ filter: /./, namespace: 'file' }, ({ path, with: attributes }) => {
      const isText = (attributes.type ?? LOADERS[extname(path)]) === 'text';
      return isText ? { contents: portableText(readFileSync(path)), loader: 'text' } : undefined;
    });
  },
};

/** `retick` and Node's modules come from the program that runs the bundle. */
const providedModules: Plugin = {
  name: 'provided-modules',
  setup({ onResolve, onLoad, resolve: resolveAsUsual }) {
    onResolve({ filter: /^[^./]/ }, async ({ path, kind, resolveDir, importer, pluginData }) => {
      if (pluginData === 'as usual') return undefined;
      if (path === 'retick') return { path, namespace: 'provided' };
      const from = (folder: string): Promise<ResolveResult> =>
        resolveAsUsual(path, { kind, importer, resolveDir: folder, pluginData: 'as usual' });
      // From this copy of retick, whether or not the game's folder has one.
      if (path.startsWith('retick/')) {
        const own = await from(import.meta.dirname);
        return own.errors.length === 0 ? { path: own.path } : undefined;
      }
      if (!isBuiltin(path)) return undefined;
      // An installed polyfill such as `events`, or a package's own `browser` field, comes first.
      const { errors } = await from(resolveDir);
      return errors.length === 0 ? undefined : { path, namespace: 'provided' };
    });
    onLoad({ filter: /./, namespace: 'provided' }, ({ path }) => {
      const value = path === 'retick' ? 'library' : `require(${JSON.stringify(path)})`;
      return { contents: `module.exports = __retick.${value};` };
    });
  },
};

export async function bundleGame(path: string, overlay?: Overlay): Promise<Bundle> {
  const entry = realpathSync.native(path);
  const root = dirname(entry);
  const bundled = async (tsconfig?: string): Promise<Bundle> => {
    const { code, map, files } = await buildWith(entry, { tsconfig, overlay });
    return {
      entry,
      root,
      ...compiled(code, map),
      files,
      lowered: true,
      publicFolder: publicFolderOf(root),
    };
  };
  const tsconfig = referencedTsconfig(entry);
  const bundle = await bundled(tsconfig);
  const version1 = tsconfig && (await bundled().catch(() => undefined));
  return version1 && version1.code !== bundle.code ? { ...bundle, version1 } : bundle;
}

type Built = Pick<Bundle, 'code' | 'map' | 'files'> & { inputs: string[] };

/** The game's bundle before lowering, with the real paths of all that went into it. */
export function buildGame(entry: string): Promise<Built> {
  return buildWith(entry, { tsconfig: referencedTsconfig(entry) });
}

type BuildSettings = { tsconfig?: string; overlay?: Overlay; aliases?: Plugin };

async function buildWith(entry: string, settings: BuildSettings): Promise<Built> {
  const { tsconfig, overlay, aliases } = settings;
  const root = dirname(entry);
  // The same build for every engine: a package's Node and browser builds may compute differently.
  const built = await build({
    tsconfig,
    stdin: { contents: `${MARK_IMPORT}${entrySource(entry)}\n${GAME} = game;`, resolveDir: root },
    absWorkingDir: root,
    outfile: 'bundle.js',
    bundle: true,
    write: false,
    metafile: true,
    sourcemap: 'external',
    platform: 'browser',
    format: 'esm',
    target: 'es2022',
    logLevel: 'silent',
    legalComments: 'inline',
    loader: LOADERS,
    define: DEFINES,
    banner: { js: ' ' },
    plugins: [
      ...(aliases ? [aliases] : []),
      ...(overlay ? [overlayPlugin(overlay)] : []),
      providedModules,
      viteImports(root),
      assetImports,
    ],
  }).catch((failure: BuildFailure) => {
    if (!failure.errors) throw failure;
    return failure.errors;
  });
  if (Array.isArray(built)) {
    const mayBeAlias = !aliases && built.some(({ text }) => text.startsWith('Could not resolve'));
    const found = mayBeAlias && (await viteAliases(root).catch(() => undefined));
    if (found) return buildWith(entry, { ...settings, aliases: found });
    throw buildError(built.slice(0, 5), root);
  }
  const { outputFiles, metafile } = built;
  const output = (suffix: string): string =>
    outputFiles.find((file) => file.path.endsWith(suffix))?.text ?? '';
  const inputs = Object.keys(metafile.inputs)
    .map((input) => resolve(root, input.replace(/\?[\w&-]+$/, '')))
    .filter((input) => existsSync(input) && !isOwnFile(input));
  const files = fingerprintFiles(root, inputs);
  return {
    code: wrapBundle(output('.js'), metafile.inputs),
    map: output('.js.map'),
    files,
    inputs,
  };
}

/** With a portable `**`, and #private fields that the hash can read. */
function compiled(code: string, map: string): { code: string; map: string } {
  const lowered = lowerExponent(code, { sourceType: 'script' });
  const exposed = exposeClasses(lowered.code, { sourceType: 'script' });
  const steps = [exposed?.map, lowered.map()].filter((step) => step !== undefined);
  return {
    code: exposed?.code ?? lowered.code,
    map: steps.length > 0 ? remapping([...steps, map], () => null).toString() : map,
  };
}

function buildError(errors: Message[], root: string): RetickError {
  const problems = errors.map(({ text, location }): BuildProblem => {
    if (!location || location.file === '<stdin>') return { text };
    const file = shownPath(resolve(root, location.file));
    return { text, file, line: location.line, column: location.column + 1 };
  });
  const lines = problems.map(({ text, file, line, column }, index) => {
    const code = errors[index].location?.lineText.trim().slice(0, 160);
    return file ? `${file}:${line}:${column}: ${text}\n    ${code}` : text;
  });
  return new RetickError('build', `The game does not build.\n${lines.join('\n')}`, { problems });
}
