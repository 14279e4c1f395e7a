// A Vite project's files, as its dev server makes them.

import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { createServer, type IncomingMessage, request as send } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join, resolve } from 'node:path';
import { unescape as decodeUrl } from 'node:querystring';
import { buffer } from 'node:stream/consumers';
import type { ViteDevServer } from 'vite';
import { SETTINGS_PLUGIN } from '../../build/vite-project.ts';
import { type Exchange, NOT_FOUND, type Reply } from '../../http/exchange.ts';
import { withIndex } from '../../http/file-reply.ts';
import { type FileSource, type SourceFile, urlPathOf } from './file-source.ts';
import type { Rewriting } from './rewriter.ts';

const TOKEN_HEADER = 'x-retick-source';
const REWRITTEN = /javascript|text\/(html|css)/;
const NOT_PASSED =
  /^(content-(length|type|security-policy)|etag|cache-control|connection|keep-alive|transfer-encoding)$/;
const token = randomUUID();

/** Whether this is retick asking Vite, and not a browser. */
export function isFromViteSource({ headers }: IncomingMessage): boolean {
  return headers[TOKEN_HEADER] === token;
}

/** Whether Vite would pass the request on to another server. */
export function isProxied({ config }: ViteDevServer, url: string): boolean {
  const matches = (key: string): boolean =>
    key.startsWith('^') ? new RegExp(key).test(url) : url.startsWith(key);
  return Object.keys(config.server.proxy ?? {}).some(matches);
}

/** The file on disk that a URL of the dev server stands for, if there is one. */
export function fileAt({ config }: ViteDevServer, pathname: string): string | undefined {
  const { base, root, publicDir } = config;
  const path = decodeUrl(
    withIndex(pathname.startsWith(base) ? pathname.slice(base.length - 1) : pathname),
  );
  const absolute = path.replace(/^\/@fs(\/(?=[A-Za-z]:))?/, '');
  const places =
    absolute === path
      ? [publicDir || [], root].flat().map((folder) => join(folder, path))
      : [absolute];
  return places.find((place) => statSync(place, { throwIfNoEntry: false })?.isFile());
}

export class ViteSource implements FileSource {
  readonly root: string;
  readonly entry: string;
  readonly entryPath: string;
  readonly watch: string | undefined;
  readonly hasRoutes = true;
  private readonly vite: ViteDevServer;
  private readonly owned: boolean;
  // Vite's middleware writes to a response, and retick has to rewrite that first.
  private readonly inner = createServer((request, response) => {
    if (isFromViteSource(request)) this.vite.middlewares(request, response);
    else response.writeHead(403).end();
  }).unref();
  private readonly listening = once(this.inner.listen(0, '127.0.0.1'), 'listening');

  /** `owned` is set for a server that was started for retick alone. */
  constructor(vite: ViteDevServer, { entry, owned }: { entry?: string; owned: boolean }) {
    const { root, base, plugins } = vite.config;
    this.vite = vite;
    this.owned = owned;
    this.root = resolve(root);
    this.entry = entry ?? join(this.root, 'index.html');
    this.entryPath = base.slice(0, -1) + urlPathOf(this.root, this.entry);
    this.watch = plugins.find(({ name }) => name === SETTINGS_PLUGIN)?.api?.watch;
  }

  async read(exchange: Exchange, { replaying, framed }: Rewriting): Promise<SourceFile | Reply> {
    const { request, response, url } = exchange;
    const isPlainGet =
      /^(GET|HEAD)$/.test(String(request.method)) &&
      !isProxied(this.vite, url.pathname + url.search);
    if (replaying && !isPlainGet) return NOT_FOUND;
    const answer = await this.ask(exchange);
    const { statusCode: status = 500, headers } = answer;
    for (const [name, value = ''] of Object.entries(headers)) {
      if (!NOT_PASSED.test(name)) response.setHeader(name, value);
    }
    // Dependencies have their version in their address, and a browser then need not compile them again.
    const caching = headers['cache-control'] ?? '';
    if (caching.includes('immutable') && (framed || !this.owned)) {
      response.setHeader('Cache-Control', caching);
    }
    const type = headers['content-type'] ?? 'application/octet-stream';
    const file = isPlainGet ? fileAt(this.vite, url.pathname) : undefined;
    if (status >= 300 || (!file && !REWRITTEN.test(type))) return { status, type, body: answer };
    const bytes = await buffer(answer);
    const isHtml = type.startsWith('text/html');
    return {
      type: type.split(';')[0],
      bytes,
      file: file ?? (isHtml ? this.entry : undefined),
      asItIs: () => ({ status, type, body: bytes }),
    };
  }

  async close(): Promise<void> {
    this.inner.close().closeAllConnections();
    if (this.owned) await this.vite.close();
  }

  private async ask({ request, url }: Exchange): Promise<IncomingMessage> {
    await this.listening;
    const {
      'if-none-match': _,
      'if-modified-since': __,
      'accept-encoding': ___,
      ...headers
    } = request.headers;
    const { port } = this.inner.address() as AddressInfo;
    const { method } = request;
    const asked = send({
      host: '127.0.0.1',
      port,
      method,
      path: url.pathname + url.search,
      headers: { ...headers, [TOKEN_HEADER]: token },
    });
    request.pipe(asked);
    return (await once(asked, 'response'))[0];
  }
}
