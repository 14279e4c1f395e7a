import { RetickError } from '../../../format/errors.ts';
import { FileReader } from '../../../format/file-reader.ts';
import { ADDRESS } from '../../../page/runtime/schema.ts';
import type { ReplaySetup } from '../../../page/setup.ts';
import { compareBuilds } from '../../../run/policy.ts';
import type { Change } from '../../../run/verdict.ts';
import { type Exchange, plain, type Reply } from '../../http/server.ts';
import { INJECTED_PATH } from './rewrite-html.ts';
import { destinationOf, injectedScript, type PageSite } from './site.ts';

/** Nothing that a replay does reaches another origin. */
const POLICY = [
  "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'",
  "form-action 'none'",
  // Without allow-forms, a form that the game submits would not fire its event.
  'sandbox allow-scripts allow-same-origin allow-forms',
].join('; ');

export function openPageRecording(bytes: Uint8Array): FileReader {
  const reader = new FileReader(bytes);
  if (reader.header.kind === 'page') return reader;
  throw new RetickError('usage', 'This is a recording of a module game, not of a web page.');
}

/** Serves a page so that it replays a recording. */
export class ReplaySite {
  readonly site: PageSite;
  private visit: { setup: ReplaySetup; lowered: boolean; path: string; due: boolean } | undefined;

  constructor(site: PageSite) {
    this.site = site;
  }

  /** A copy of a game's folder has another name, so only the files tell whether it is the same game. */
  async changes({ header }: FileReader, strict?: boolean): Promise<Change[]> {
    const files = await this.site.fingerprints(Object.keys(header.files));
    return compareBuilds(header, { ...header, files }, strict);
  }

  /** Readies one load of the page, and gives the path and query to load. */
  prepare(reader: FileReader, bytes: Uint8Array, options: Omit<ReplaySetup, 'recording'>): string {
    const address = reader
      .read(0)
      .entries.find(({ kind, name }) => kind === ADDRESS.kind && name === ADDRESS.name);
    const url = new URL(String(address?.value ?? ''), `http://page${this.site.entryPath}`);
    const path = url.pathname.replace(/^\/*/, '/');
    const setup = { ...options, recording: Buffer.from(bytes).toString('base64') };
    this.visit = { setup, lowered: reader.header.lowered, path, due: true };
    return path + url.search + url.hash;
  }

  answer(exchange: Exchange): Reply | Promise<Reply> {
    const { visit } = this;
    if (!visit) return plain(404, 'Not found.');
    exchange.response.setHeader('Content-Security-Policy', POLICY);
    exchange.response.setHeader('X-DNS-Prefetch-Control', 'off');
    const { pathname } = exchange.url;
    if (pathname === INJECTED_PATH) return injectedScript(visit.setup);
    const destination = destinationOf(exchange);
    const navigates =
      destination === 'document' || (destination === 'iframe' && pathname === visit.path);
    // With no content the browser stays where it is, so a game that leaves its page still replays.
    if (navigates && !visit.due) return plain(204, '');
    if (navigates) visit.due = false;
    const traces = visit.setup.inspect?.traceTarget !== undefined && visit.lowered;
    return this.site.answer(exchange, {
      injects: navigates,
      lowered: visit.lowered,
      replaying: true,
      traces,
    });
  }
}
