import type { Exchange, Reply } from './server.ts';

/** A file as it is, or the part that is asked for. A browser can seek in a sound only if it can ask. */
export function fileReply({ request, response }: Exchange, type: string, bytes: Uint8Array): Reply {
  const [, from, to] = /^bytes=(\d+)-(\d*)$/.exec(request.headers.range ?? '') ?? [];
  const [start, end] = [Number(from), Math.min(to ? Number(to) + 1 : bytes.length, bytes.length)];
  const isTreeNode = start < end;
  const body = isTreeNode ? bytes.subarray(start, end) : bytes;
  response.setHeader('Accept-Ranges', 'bytes');
  response.setHeader('Content-Length', body.length);
  if (isTreeNode) response.setHeader('Content-Range', `bytes ${start}-${end - 1}/${bytes.length}`);
  return { type, body, status: isTreeNode ? 206 : 200 };
}
