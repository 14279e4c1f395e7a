// Finds a project's Vite and its config.

import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { UserConfig, ViteDevServer } from 'vite';
import { messageOf, RetickError } from '../../format/errors.ts';
import { shownPath } from '../files/paths.ts';
import type { Overlay } from './overlay.ts';

/** The plug-in whose `api` holds what the config says of recording. */
export const SETTINGS_PLUGIN = 'retick:record';

const CONFIGS = ['js', 'mjs', 'ts', 'cjs', 'mts', 'cts'].map(
  (extension) => `vite.config.${extension}`,
);

export function viteConfigIn(folder: string): string | undefined {
  return CONFIGS.map((name) => resolve(folder, name)).find(existsSync);
}

/** The project's own copy. Undefined if it is not installed. */
export function vitePathFor(config: string): string | undefined {
  try {
    return join(dirname(createRequire(config).resolve('vite/package.json')), 'dist/node/index.js');
  } catch {
    return undefined;
  }
}

export async function importVite(config: string): Promise<typeof import('vite')> {
  const path = vitePathFor(config);
  if (path) return import(pathToFileURL(path).href);
  const message = `${shownPath(config)} needs Vite, which is not installed. Run "npm install" in its folder.`;
  throw new RetickError('missing-package', message, { packages: ['vite'] });
}

/** A dev server that listens nowhere. */
export async function startVite(config: string, overlay: Overlay = {}): Promise<ViteDevServer> {
  const vite = await importVite(config);
  const folder = dirname(config);
  // As under `vite dev`, whatever a test runner has set.
  process.env.NODE_ENV = 'development';
  delete process.env.VITEST;
  const inProject = {
    name: 'retick:project',
    config(settings: UserConfig) {
      // Vite takes a relative root from the working folder, which need not be the project's.
      settings.root = resolve(folder, settings.root ?? '');
      // Plug-ins compile otherwise with updates off, so they are sent to a server that nobody can reach.
      // It is set in place, since Vite 8 warns when it has to merge this option.
      settings.server = { ...settings.server, hmr: { server: createServer() } };
    },
    load: (id: string) => overlay[resolve(id)],
  };
  try {
    return await vite.createServer({
      configFile: config,
      // With a cache of its own, it does not upset a dev server that is running.
      cacheDir: join(folder, 'node_modules/.vite/retick'),
      logLevel: 'warn',
      clearScreen: false,
      plugins: [inProject],
      server: { middlewareMode: true, open: false },
    });
  } catch (error) {
    throw new RetickError(
      'build',
      `Vite cannot start with ${shownPath(config)}: ${messageOf(error)}`,
      { problems: [{ text: messageOf(error) }] },
    );
  }
}
