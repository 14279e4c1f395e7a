import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { isRetickError, messageOf, RetickError } from '../../format/errors.ts';
import { errorCode, reasonOf } from '../files/file-errors.ts';
import { type Exchange, NOT_FOUND, plain, type Reply } from './exchange.ts';
import { fileReply, requestedFile } from './file-reply.ts';

export type ServerOptions = {
  /** Answers a request, or returns undefined to leave it to `root`. */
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
    answer(options, request, response).catch((error) => sendFailure(response, error));
  });
  server.on('upgrade', (request, socket, head) => {
    if (options.upgrade && isOwn(request)) options.upgrade(request, socket, head);
    else socket.destroy();
  });
  const listen = (port: number): Promise<void> =>
    new Promise((resolve, reject) => server.once('error', reject).listen(port, LOOPBACK, resolve));
  await listen(options.port ?? options.preferredPort ?? 0).catch((error) => {
    if (options.port === undefined) return listen(0);
    const message = `Cannot listen on port ${options.port}: ${reasonOf(error)}.`;
    throw new RetickError('port', message, { port: options.port, systemCode: errorCode(error) });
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
  const exchange = { url, request, response };
  const reply = await options.handle(exchange);
  if (reply) return send(response, reply);
  const path = options.root && (await requestedFile(exchange, options.root));
  return send(response, path ? await fileReply(exchange, path) : NOT_FOUND);
}

/** The Host check stops DNS rebinding; the others stop requests made by pages of other sites. */
function isOwn(request: IncomingMessage): boolean {
  const { headers, socket } = request;
  const hosts = [LOOPBACK, 'localhost'].map((name) => `${name}:${socket.localPort}`);
  if (!hosts.includes(headers.host ?? '')) return false;
  if (headers.origin !== undefined && headers.origin !== `http://${headers.host}`) return false;
  return !isSentByOtherSite(request);
}

/** Following a link from another site does not count. */
export function isSentByOtherSite({ headers, method }: IncomingMessage): boolean {
  const followsLink = method === 'GET' && headers['sec-fetch-dest'] === 'document';
  return !followsLink && ['cross-site', 'same-site'].includes(String(headers['sec-fetch-site']));
}

export function sendFailure(response: ServerResponse, error: unknown): void {
  if (response.headersSent) response.destroy();
  else void send(response, plain(isRetickError(error) ? 400 : 500, messageOf(error)));
}

export async function send(
  response: ServerResponse,
  { status = 200, type, body }: Reply,
): Promise<void> {
  response.writeHead(status, { 'Content-Type': type });
  if (typeof body === 'string' || body instanceof Uint8Array) response.end(body);
  else await pipeline(body, response);
}
