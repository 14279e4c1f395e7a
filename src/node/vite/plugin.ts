import { join, resolve } from 'node:path';
import type { Plugin } from 'vite';
import { messageOf, RetickError } from '../../format/errors.ts';
import { show } from '../../format/text.ts';
import { exposeClasses } from '../build/expose-classes.ts';
import { lowerExponent } from '../build/lower-exponent.ts';
import { isViteClient, setClientAside } from '../build/vite-client.ts';
import { SETTINGS_PLUGIN } from '../build/vite-project.ts';
import { portableText } from '../files/fingerprints.ts';
import { isOwnFile } from '../files/paths.ts';
import { readInput } from '../files/read.ts';
import { Games } from './games.ts';
import { markModule, OPENER, openerSource } from './mark-module.ts';

/** For the Vite plug-in. */
export type RetickOptions = {
  /** The games' files, from Vite's root. Unless given, they are recognised by their source. */
  games?: string[];
  /** Records every page load under `vite dev`, into `.retick/recordings/`. A build is not affected. */
  record?: boolean;
  /** An expression of the page's globals. Replays check its value, and reruns compare it. */
  watch?: string;
  /** How many recordings to keep there: 50 unless given. */
  keep?: number;
  /** Where the Keep button saves a recording, from the config's folder: `test/recordings` unless given. */
  tests?: string;
};

type VitestConfig = { test?: { browser?: { enabled?: boolean } } };

const SCRIPT = /\.([cm]?[jt]sx?|vue|svelte)(\?|$)/;
const NOT_SCRIPT = /[?&](raw|url|type=style)\b/;

/** Makes a Vite build or a vitest run of a game agree with the `retick` command's. */
export function retick(options: RetickOptions = {}): Plugin[] {
  return [
    describeGames(options),
    lowerPowers(),
    exposeClassesToHash(),
    recordUnderDevServer(options),
  ];
}

export default retick;

function isScript(id: string): boolean {
  return SCRIPT.test(id) && !NOT_SCRIPT.test(id);
}

function recordUnderDevServer({
  record,
  watch,
  keep = 50,
  tests = 'test/recordings',
}: RetickOptions): Plugin {
  if (!Number.isInteger(keep) || keep < 1) {
    throw new RetickError(
      'usage',
      `retick: keep must be a whole number from 1 up, not ${show(keep)}.`,
      { argument: 'keep' },
    );
  }
  return {
    name: SETTINGS_PLUGIN,
    apply: 'serve',
    api: { watch },
    config: () => (record ? { server: { watch: { ignored: ['**/.retick/**'] } } } : undefined),
    // For a page that has the recorder in a script tag.
    transform: (code, id) =>
      isViteClient(id.split('?')[0]) ? { code: setClientAside(code), map: null } : undefined,
    async configureServer(server) {
      // The commands and test runners start servers that listen nowhere.
      if (!record || !server.httpServer) return;
      const { DevRecorder } = await import('./dev-recorder.ts');
      const attached = await DevRecorder.attach(server, { watch, keep, tests });
      const { close } = server;
      // Before Vite closes the sockets on which the last pieces come.
      server.close = () => attached.close().then(close);
    },
  };
}

function lowerPowers(): Plugin {
  let beforeMinifier = true;
  return {
    name: 'retick:lower',
    enforce: 'post',
    configResolved({ command }) {
      beforeMinifier = command === 'build';
    },
    transform(code, id) {
      if (!isScript(id)) return undefined;
      try {
        const lowered = lowerExponent(code, { source: id, beforeMinifier });
        return lowered.code === code ? undefined : { code: lowered.code, map: lowered.map() };
      } catch (error) {
        this.warn(`** is not portable in ${id}, which cannot be parsed: ${messageOf(error)}`);
        return undefined;
      }
    },
  };
}

function exposeClassesToHash(): Plugin {
  return {
    name: 'retick:classes',
    enforce: 'post',
    transform(code, id) {
      if (!isScript(id) || isOwnFile(resolve(id))) return undefined;
      try {
        return exposeClasses(code, { source: id, keepsNames: !id.includes('/node_modules/') });
      } catch (error) {
        this.warn(
          `#private fields are not checked in ${id}, which cannot be parsed: ${messageOf(error)}`,
        );
        return undefined;
      }
    },
  };
}

function describeGames(options: RetickOptions): Plugin {
  let games: Games;
  let invalidate = (_path: string): void => {};
  return {
    name: 'retick:games',
    enforce: 'post',
    config(config) {
      const underNode = process.env.VITEST && !(config as VitestConfig).test?.browser?.enabled;
      const setupFiles = [join(import.meta.dirname, 'lower-dependencies.js')];
      return {
        worker: { plugins: () => retick(options) },
        ...(underNode && { test: { setupFiles } }),
      };
    },
    configResolved({ root, build, logger }) {
      const named = options.games?.map((path) => resolve(root, path));
      games = new Games({ root, named, skipped: resolve(root, build.outDir), warn: logger.warn });
    },
    configureServer({ moduleGraph }) {
      invalidate = (path) => moduleGraph.onFileChange(path.replaceAll('\\', '/'));
    },
    watchChange(path) {
      // A game's own module holds the fingerprints of all its files.
      for (const entry of games.forget(resolve(path))) invalidate(entry);
    },
    resolveId: (id) => (id.startsWith(OPENER) ? `\0${id}` : undefined),
    load: (id) => (id.startsWith(`\0${OPENER}`) ? openerSource(id.slice(1)) : undefined),
    async transform(code, id) {
      if (id.startsWith('\0')) return undefined;
      const path = resolve(id.split('?')[0]);
      if (/[?&]raw\b/.test(id) && (await games.roleOf(path))) {
        const text = JSON.stringify(portableText(readInput(path)));
        return { code: `export default ${text};`, map: { mappings: '' } };
      }
      if (!isScript(id) || id.includes('/node_modules/') || isOwnFile(path)) return undefined;
      const role = await games.roleOf(path);
      if (!role && !/['"]retick['"]/.test(code)) return undefined;
      return markModule(code, id, role, (await this.resolve('retick', id)) !== null);
    },
  };
}
