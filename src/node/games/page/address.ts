// Where a replay opens its page, which is where the page was when it was recorded.

import type { RecordingReader } from '../../../format/recording-reader.ts';
import { OUTSIDE_PATH } from '../../../page/runtime/outside-files.ts';
import { factsOf, isAddress } from '../../../page/runtime/schema.ts';
import { fileWithin, withIndex } from '../../http/file-reply.ts';
import type { PageFiles } from './files.ts';

export type Address = {
  url: URL;
  /** The path among the game's files for one that the page asks for. */
  pathInRoot(pathname: string): string;
};

export async function addressOf(recording: RecordingReader, files: PageFiles): Promise<Address> {
  const { entryPath, root, hasRoutes } = files.source;
  const entries = recording.lastTick < 0 ? [] : recording.read(0).entries;
  const stored = String(entries.find(isAddress)?.value ?? '');
  const { lowered } = recording.header;
  const { path = entryPath } = factsOf(recording.header);
  const url = new URL(stored, `http://page${entryPath}`);
  if (!lowered) url.pathname = path;
  else if (path.endsWith('/') && url.pathname === entryPath) {
    url.pathname = entryPath.replace(/\/index\.html$/, '/');
  }
  const page = url.pathname.replace(/^\/*/, '/');
  url.pathname = page;
  const isDeployed = !lowered && withIndex(page) !== entryPath;
  // A dev server has each module at its own path, whichever page it serves.
  if (isDeployed && hasRoutes) {
    url.pathname = (await fileWithin(root, withIndex(page))) ? page : entryPath;
  }
  if (!isDeployed || hasRoutes || (!page.endsWith('/') && (await fileWithin(root, page)))) {
    return { url, pathInRoot: (pathname) => pathname };
  }
  // A deployed site may have the game in any folder, and under any name.
  const [from, to] = [page, entryPath].map((each) => each.replace(/[^/]*$/, ''));
  const pathInRoot = (pathname: string): string => {
    if (pathname === page) return entryPath;
    const isGames = pathname.startsWith(from) && !pathname.startsWith(OUTSIDE_PATH);
    return isGames ? to + pathname.slice(from.length) : pathname;
  };
  return { url, pathInRoot };
}
