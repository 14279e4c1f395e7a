import { createReadStream } from 'node:fs';
import { realpath, stat } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import { lookup } from 'mrmime';
import parseRange from 'range-parser';
import { type Exchange, plain, type Reply } from './exchange.ts';

const UNSATISFIABLE = -1;

/** The file that a URL's path names, unless it is hidden or lies outside `root`, links followed. */
export async function fileWithin(root: string, pathname: string): Promise<string | undefined> {
  try {
    const realRoot = await realpath(root);
    const path = await realpath(join(realRoot, decodeURIComponent(pathname)));
    const hidden = relative(realRoot, path)
      .split(sep)
      .some((part) => part.startsWith('.'));
    return path.startsWith(realRoot) && !hidden && (await stat(path)).isFile() ? path : undefined;
  } catch {
    return undefined;
  }
}

/** The file that a request asks to read. A folder stands for its index.html. */
export async function requestedFile(
  { url, request }: Exchange,
  root: string,
): Promise<string | undefined> {
  if (request.method !== 'GET' && request.method !== 'HEAD') return undefined;
  return fileWithin(root, withIndex(url.pathname));
}

export function withIndex(pathname: string): string {
  return pathname.replace(/\/$/, '/index.html');
}

export function typeOf(path: string): string {
  return lookup(path.toLowerCase()) ?? 'application/octet-stream';
}

/** A file, or the range that is asked for. A browser can seek in a sound only if it can ask. */
export async function fileReply(exchange: Exchange, path: string): Promise<Reply> {
  const { size } = await stat(path);
  return rangeReply(exchange, typeOf(path), size, (range) => createReadStream(path, range));
}

export function bytesReply(exchange: Exchange, type: string, bytes: Uint8Array): Reply {
  return rangeReply(exchange, type, bytes.length, (range) =>
    range ? bytes.subarray(range.start, range.end + 1) : bytes,
  );
}

function rangeReply(
  { request, response }: Exchange,
  type: string,
  size: number,
  read: (range: parseRange.Range | undefined) => Reply['body'],
): Reply {
  const ranges = parseRange(size, request.headers.range ?? '', { combine: true });
  response.setHeader('Accept-Ranges', 'bytes');
  if (ranges === UNSATISFIABLE && size > 0) {
    response.setHeader('Content-Range', `bytes */${size}`);
    return plain(416, '');
  }
  // A server may answer any other range with the whole file.
  const isOneRange = Array.isArray(ranges) && ranges.type === 'bytes' && ranges.length === 1;
  const range = isOneRange ? ranges[0] : undefined;
  response.setHeader('Content-Length', range ? range.end - range.start + 1 : size);
  if (range) response.setHeader('Content-Range', `bytes ${range.start}-${range.end}/${size}`);
  return { type, body: read(range), status: range ? 206 : 200 };
}
