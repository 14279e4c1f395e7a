import { rulesOf } from '../../../format/versions.ts';
import { isPersonsInput } from '../../../page/runtime/schema.ts';
import type { StartOptions } from '../../../run/record.ts';
import type { GameSite } from '../../driver/driver.ts';
import { destinationOf } from '../../http/exchange.ts';
import { injectedScript, type PageFiles } from './files.ts';
import { INJECTED_PATH } from './rewrite-html.ts';

/** The game's own pages, each with the recorder in it. */
export function recorderSite(files: PageFiles, options: StartOptions, watch?: string): GameSite {
  const { name, root, entryPath } = files;
  const { seed, params } = options;
  const start = { name, entryPath, watch, seed, params, startTime: options.startTime?.valueOf() };
  return {
    path: entryPath.replace(/^\/index\.html$/, '/'),
    key: root + entryPath,
    needsStopPage: true,
    handle(exchange) {
      if (exchange.url.pathname === INJECTED_PATH) {
        return injectedScript({ ...start, lowered: true, files: files.fingerprints });
      }
      const injects = destinationOf(exchange) === 'document';
      return files.answer(exchange, { injects, lowered: true, replaying: false, rules: rulesOf() });
    },
    locate: files.locate,
    // Only now is it known which files the game asked for.
    finalHeader: (header) => ({ ...header, files: files.fingerprints }),
    isEmpty(recording) {
      for (const { entries } of recording.records()) if (entries.some(isPersonsInput)) return false;
      return true;
    },
  };
}
