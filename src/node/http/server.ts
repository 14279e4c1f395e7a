import { createReadStream } from 'node:fs';
import { realpath, stat } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join, relative, sep } from 'node:path';
import type { Duplex } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { lookup } from 'mrmime';
import { isRetickError, messageOf, RetickError } from '../../format/errors.ts';
import { checkLimit } from '../../format/limits.ts';
import { reasonOf } from '../files/read.ts';

export type Exchange = { url: URL; request: IncomingMessage; response: ServerResponse };
export type Reply = { type: string; body: string | Uint8Array; status?: number };

export type ServerOptions = {
  /** Answers a request, or returns undefined to leave it to `root`. It may use `response` itself. */
  handle(exchange: Exchange): Reply | undefined | Promise<Reply | undefined>;
  /** Takes over a WebSocket's connection, which it must also close. */
  upgrade?(request: IncomingMessage, socket: Duplex, head: Buffer): void;
  /** A folder whose files are served as they are. */
  root?: string;
  /** A port that the user asked for, which must be free. */
  port?: number;
  /** A port to try first. Browsers keep saves by port, so a game should get the same each time. */
  preferredPort?: number;
};

export type Server = { url: string; close(): Promise<void> };

const LOOPBACK = '127.0.0.1';

/** Serves on 127.0.0.1, and only to pages that it served itself. */
export async function serve(options: ServerOptions): Promise<Server> {
  const server = createServer((request, response) => {
    answer(options, request, response).catch((error) => {
      if (response.headersSent) response.destroy();
      else send(response, plain(isRetickError(error) ? 400 : 500, messageOf(error)));
    });
  });
  server.on('upgrade', (request, socket, head) => {
    if (options.upgrade && isOwn(request)) options.upgrade(request, socket, head);
    else socket.destroy();
  });
  const listen = (port: number): Promise<void> =>
    new Promise((resolve, reject) => server.once('error', reject).listen(port, LOOPBACK, resolve));
  await listen(options.port ?? options.preferredPort ?? 0).catch((error) => {
    if (options.port === undefined) return listen(0);
    throw new RetickError('usage', `Cannot listen on port ${options.port}: ${reasonOf(error)}.`);
  });
  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

async function answer(
  options: ServerOptions,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  if (!isOwn(request)) return send(response, plain(403, 'retick serves only its own pages.'));
  const url = new URL(`http://${request.headers.host}${request.url}`);
  response.setHeader('Cache-Control', 'no-store');
  response.setHeader('X-Content-Type-Options', 'nosniff');
  response.setHeader('Cross-Origin-Resource-Policy', 'same-origin');
  response.setHeader('X-Frame-Options', 'SAMEORIGIN');
  const reply = await options.handle({ url, request, response });
  if (reply) return send(response, reply);
  if (response.headersSent) return;
  const reading = request.method === 'GET' || request.method === 'HEAD';
  const path = options.root && reading ? await fileWithin(options.root, url.pathname) : undefined;
  if (!path) return send(response, plain(404, 'Not found.'));
  const { size } = await stat(path);
  response.writeHead(200, { 'Content-Type': typeOf(path), 'Content-Length': size });
  await pipeline(createReadStream(path), response);
}

/** The Host check stops DNS rebinding; the others stop requests made by pages of other sites. */
function isOwn({ headers, socket, method }: IncomingMessage): boolean {
  const hosts = [LOOPBACK, 'localhost'].map((name) => `${name}:${socket.localPort}`);
  if (!hosts.includes(headers.host ?? '')) return false;
  if (headers.origin !== undefined && headers.origin !== `http://${headers.host}`) return false;
  const followsLink = method === 'GET' && headers['sec-fetch-dest'] === 'document';
  return followsLink || !['cross-site', 'same-site'].includes(String(headers['sec-fetch-site']));
}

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

export function typeOf(path: string): string {
  return lookup(path.toLowerCase()) ?? 'application/octet-stream';
}

export function plain(status: number, body: string): Reply {
  return { status, type: 'text/plain; charset=utf-8', body };
}

function send(response: ServerResponse, { status = 200, type, body }: Reply): void {
  response.writeHead(status, { 'Content-Type': type }).end(body);
}

export async function readBody(request: IncomingMessage): Promise<Buffer> {
  const parts: Buffer[] = [];
  let size = 0;
  for await (const part of request) {
    size += part.length;
    checkLimit('totalBytes', size);
    parts.push(part);
  }
  return Buffer.concat(parts);
}
