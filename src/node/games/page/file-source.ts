// Where a page's files come from, before they are rewritten: a folder, or Vite.

import { realpathSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { RetickError } from '../../../format/errors.ts';
import type { FormatRules } from '../../../format/versions.ts';
import type { Overlay } from '../../build/overlay.ts';
import type { GameSpec } from '../../driver/driver.ts';
import { withFile } from '../../files/file-errors.ts';
import { portablePath } from '../../files/paths.ts';
import { readInput } from '../../files/read.ts';
import { type Exchange, NOT_FOUND, type Reply, redirect } from '../../http/exchange.ts';
import { fileReply, fileWithin, requestedFile, typeOf } from '../../http/file-reply.ts';
import { entryOf } from './entry.ts';
import { packedFileFor, unpackBuildFile } from './packed-files.ts';
import type { Rewriting } from './rewriter.ts';

/** `file` is its place on disk. `asItIs` answers for one that needs no rewriting. */
export type SourceFile = {
  type: string;
  bytes: Buffer;
  file?: string;
  asItIs(): Reply | Promise<Reply>;
};

export interface FileSource {
  /** The folder that fingerprints are named from. */
  readonly root: string;
  /** The entry's file, and its path in a URL. */
  readonly entry: string;
  readonly entryPath: string;
  /** What the game's own settings say to watch. */
  readonly watch?: string;
  /** Whether any path may be a page of the game, as the source has no folders of its own to show. */
  readonly hasRoutes?: boolean;
  read(exchange: Exchange, rewriting: Rewriting): Promise<SourceFile | Reply>;
  close?(): Promise<void>;
}

export function urlPathOf(root: string, file: string): string {
  return `/${portablePath(root, file).split('/').map(encodeURIComponent).join('/')}`;
}

export function folderSource(spec: Pick<GameSpec, 'path' | 'root' | 'overlay'>): FileSource {
  const entry = entryOf(spec.path);
  const { root: given = dirname(entry) } = spec;
  const root = withFile('open', given, () => realpathSync.native(given));
  if (portablePath(root, entry).startsWith('../')) {
    const message = `${spec.path} does not lie within --root ${given}.`;
    throw new RetickError('usage', message, { argument: '--root' });
  }
  if (/^(fffe|feff)/.test(readInput(entry).toString('hex', 0, 2))) {
    const message = `${portablePath(root, entry)} is saved as UTF-16. Save it as UTF-8.`;
    throw new RetickError('syntax', message, { path: entry });
  }
  return {
    root,
    entry,
    entryPath: urlPathOf(root, entry),
    read: (exchange, { rules }) => read(exchange, root, rules, spec.overlay),
  };
}

async function read(
  exchange: Exchange,
  root: string,
  { unpacksBuilds }: FormatRules,
  overlay: Overlay = {},
): Promise<SourceFile | Reply> {
  const { pathname, search } = exchange.url;
  const file =
    (await requestedFile(exchange, root)) ??
    (unpacksBuilds ? await packedFileFor(exchange, root) : undefined);
  if (!file) {
    const isFolder = unpacksBuilds && (await fileWithin(root, `${pathname}/index.html`));
    return isFolder ? redirect(exchange, `${pathname.replace(/^\/+/, '/')}/${search}`) : NOT_FOUND;
  }
  const stored = Object.hasOwn(overlay, file) ? Buffer.from(overlay[file]) : await readFile(file);
  // By this the recorder tells a file from a server's answer.
  exchange.response.setHeader('Last-Modified', (await stat(file)).mtime.toUTCString());
  const unpacked = unpacksBuilds ? await unpackBuildFile(file, stored, exchange.url) : undefined;
  const bytes = unpacked?.bytes ?? stored;
  const type = typeOf(unpacked?.name ?? file);
  return {
    type,
    bytes,
    file,
    asItIs: () => (unpacked ? { type, body: bytes } : fileReply(exchange, file)),
  };
}
