import { rulesOf } from '../../../format/versions.ts';
import { isPersonsInput } from '../../../page/runtime/schema.ts';
import type { RecordSetup } from '../../../page/setup.ts';
import { JOINING_PATH } from '../../../upload/protocol.ts';
import type { GameSite, RecorderSiteOptions } from '../../driver/driver.ts';
import { destinationOf } from '../../http/exchange.ts';
import type { PageFiles } from './files.ts';
import { INJECTED_PATH, injectedScript } from './injected-script.ts';
import { isolate, needsIsolation } from './isolation.ts';
import { Downloads } from './outside-source.ts';

const INJECTED: Record<string, string | undefined> = {
  document: INJECTED_PATH,
  iframe: JOINING_PATH,
  frame: JOINING_PATH,
};

/** The game's own pages, each with the recorder in it. */
export async function recorderSite(
  files: PageFiles,
  name: string,
  { options, say }: RecorderSiteOptions,
  devServer?: RecordSetup['devServer'],
): Promise<GameSite> {
  const outside = new Downloads(say);
  const { root, entry, entryPath, hasRoutes } = files.source;
  // Vite sends the headers that its config asks for.
  const isolated = !hasRoutes && (await needsIsolation(entry));
  const { seed, params } = options;
  const start = {
    name,
    entryPath,
    watch: files.watch,
    seed,
    params,
    devServer,
    startTime: options.startTime?.valueOf(),
  };
  return {
    path: entryPath.replace(hasRoutes ? /\/index\.html$/ : /^\/index\.html$/, '/'),
    key: root + entryPath,
    needsStopPage: true,
    handle(exchange) {
      if (isolated) isolate(exchange);
      if (exchange.url.pathname === JOINING_PATH) return injectedScript(null);
      if (exchange.url.pathname === INJECTED_PATH) {
        return injectedScript({
          ...start,
          lowered: true,
          version: files.tag.version,
          files: files.fingerprints(),
        });
      }
      const injected = INJECTED[destinationOf(exchange)];
      return files.answer(exchange, {
        injected,
        outside,
        lowered: true,
        replaying: false,
        rules: rulesOf(),
      });
    },
    locate: files.locate,
    // Only now is it known which files the game asked for.
    finalHeader: (header) => ({
      ...header,
      files: { ...files.fingerprints(devServer && header.startTime), ...outside.kept },
    }),
    isEmpty(recording) {
      for (const { entries } of recording.records()) if (entries.some(isPersonsInput)) return false;
      return true;
    },
  };
}
