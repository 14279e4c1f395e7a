import type { RecordingReader } from '../../../format/recording-reader.ts';
import { OUTSIDE_PATH } from '../../../page/runtime/outside-files.ts';
import { ENTRY_FOLDER, isAddress } from '../../../page/runtime/schema.ts';
import { fileWithin, withIndex } from '../../http/file-reply.ts';
import type { PageFiles } from './files.ts';

// Where a replay opens its page, which is where the page was when it was recorded.

export type Address = {
  url: URL;
  /** The path among the game's files for one that the page asks for. */
  pathInRoot(pathname: string): string;
};

export async function addressOf(recording: RecordingReader, files: PageFiles): Promise<Address> {
  const { entryPath, root, hasRoutes } = files.source;
  const entries = recording.lastTick < 0 ? [] : recording.read(0).entries;
  const stored = String(entries.find(isAddress)?.value ?? '');
  const isIndex = entryPath.endsWith('/index.html');
  const relative =
    !isIndex && stored.startsWith(ENTRY_FOLDER) ? stored.slice(ENTRY_FOLDER.length) : stored;
  const url = new URL(relative, `http://page${entryPath}`);
  const page = url.pathname.replace(/^\/*/, '/');
  url.pathname = page;
  const isDeployed = !recording.header.lowered && withIndex(page) !== entryPath;
  // A dev server has each module at its own path, whichever page it serves.
  if (isDeployed && hasRoutes)
    url.pathname = (await fileWithin(root, withIndex(page))) ? page : entryPath;
  if (!isDeployed || hasRoutes || (!page.endsWith('/') && (await fileWithin(root, page)))) {
    return { url, pathInRoot: (pathname) => pathname };
  }
  // A deployed site may have the game in any folder, and under any name.
  const [from, to] = [page, entryPath].map((path) => path.replace(/[^/]*$/, ''));
  const pathInRoot = (pathname: string): string => {
    if (pathname === page) return entryPath;
    const isGames = pathname.startsWith(from) && !pathname.startsWith(OUTSIDE_PATH);
    return isGames ? to + pathname.slice(from.length) : pathname;
  };
  return { url, pathInRoot };
}
