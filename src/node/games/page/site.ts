import { isUtf8 } from 'node:buffer';
import { existsSync, realpathSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, dirname, join, parse } from 'node:path';
import { messageOf, RetickError } from '../../../format/errors.ts';
import type { RecordSetup, ReplaySetup } from '../../../page/setup.ts';
import { parseProgram } from '../../build/lower-exponent.ts';
import { fingerprint, portablePath } from '../../files/fingerprints.ts';
import { readInput, withFile } from '../../files/read.ts';
import { fileReply } from '../../http/file-reply.ts';
import { builtFile } from '../../http/player-html.ts';
import { type Exchange, fileWithin, plain, type Reply, typeOf } from '../../http/server.ts';
import type { Target } from '../open-game.ts';
import { type HtmlOptions, rewriteHtml } from './rewrite-html.ts';
import { rewriteScript } from './rewrite-script.ts';

type Serving = Omit<HtmlOptions, 'traced'> & { injects: boolean; traces?: boolean };

const SCRIPT = 'text/javascript';

/** The folder's name for a folder or its index.html, and else the file's. */
export function pageName(target: Target): string {
  const { name, dir } = parse(entryOf(target));
  return name.toLowerCase() === 'index' ? basename(dir) : name;
}

function entryOf({ path }: Target): string {
  const real = withFile('open the game', path, () => realpathSync(path));
  if (!statSync(real).isDirectory()) return real;
  const index = ['index.html', 'index.htm'].map((name) => join(real, name)).find(existsSync);
  if (index) return index;
  throw new RetickError('usage', `${path} has no index.html. Name the page's HTML file.`);
}

/** A page game's files, as retick serves them. */
export class PageSite {
  readonly root: string;
  readonly name: string;
  /** The entry file's path from the root, and as it stands in a URL. */
  readonly entry: string;
  readonly entryPath: string;
  /** A fingerprint of each file that has been asked for. */
  readonly served = new Map<string, string>();
  private readonly scripts = new Map<string, Uint8Array>();

  constructor(target: Target) {
    const entry = entryOf(target);
    const { root = dirname(entry), watch } = target;
    this.root = withFile('open', root, () => realpathSync(root));
    this.name = pageName(target);
    this.entry = portablePath(this.root, entry);
    if (this.entry.startsWith('../')) {
      throw new RetickError('usage', `${target.path} does not lie within --root ${root}.`);
    }
    this.entryPath = `/${this.entry.split('/').map(encodeURIComponent).join('/')}`;
    if (/^(fffe|feff)/.test(readInput(entry).toString('hex', 0, 2))) {
      throw new RetickError('usage', `${this.entry} is saved as UTF-16. Save it as UTF-8.`);
    }
    if (watch !== undefined) checkWatch(watch);
  }

  /** The present fingerprints of these files, and of the entry. */
  async fingerprints(paths: readonly string[]): Promise<Record<string, string>> {
    const found: [string, string][] = [];
    for (const path of new Set([this.entry, ...paths])) {
      const file = await fileWithin(this.root, encodeURIComponent(path));
      if (file) found.push([path, fingerprint(await readFile(file))]);
    }
    return Object.fromEntries(found);
  }

  async answer(exchange: Exchange, serving: Serving): Promise<Reply> {
    const { url, request } = exchange;
    if (request.headers['service-worker']) {
      return plain(403, 'A service worker would hide the page from retick.');
    }
    if (request.method !== 'GET' && request.method !== 'HEAD') return plain(404, 'Not found.');
    const file = await fileWithin(this.root, url.pathname.replace(/\/$/, '/index.html'));
    if (!file) return plain(404, 'Not found.');
    const bytes = await readFile(file);
    const path = portablePath(this.root, file);
    const print = fingerprint(bytes);
    this.served.set(path, print);
    const type = typeOf(file);
    const traced = serving.traces ? path : undefined;
    if (type === 'text/html' && serving.injects) {
      const body = rewritten(bytes, (html) => rewriteHtml(html, { ...serving, traced }));
      // Browsers guess differently where a page does not say.
      const guessed = isUtf8(bytes) && !/<meta[^>]+charset/i.test(bytes.toString('latin1'));
      return { type: guessed ? `${type}; charset=utf-8` : type, body };
    }
    const isScript = type === SCRIPT || destinationOf(exchange) === 'script';
    if (!isScript || type === 'application/json') return fileReply(exchange, type, bytes);
    if (!serving.lowered) return { type: SCRIPT, body: bytes };
    const key = `${print} ${traced}`;
    const body =
      this.scripts.get(key) ??
      rewritten(bytes, (code) =>
        rewriteScript(code, traced === undefined ? undefined : { file: traced, firstLine: 1 }),
      );
    this.scripts.set(key, body);
    return { type: SCRIPT, body };
  }
}

/** Latin-1 gives every byte back as it was, whatever the file's real encoding. */
function rewritten(bytes: Buffer, rewrite: (text: string) => string): Uint8Array {
  const encoding = isUtf8(bytes) ? 'utf8' : 'latin1';
  const [, mark, text] = /^(\uFEFF?)(.*)$/s.exec(bytes.toString(encoding)) as string[];
  return Buffer.from(mark + rewrite(text), encoding);
}

function checkWatch(expression: string): void {
  try {
    parseProgram(`(${expression}\n)`, 'script');
  } catch (error) {
    throw new RetickError('usage', `--watch takes a JavaScript expression: ${messageOf(error)}.`);
  }
}

export function injectedScript(setup: RecordSetup | ReplaySetup): Reply {
  const given = `JSON.parse(${JSON.stringify(JSON.stringify(setup))})`;
  const body = `((RETICK_SETUP)=>{${builtFile('retick-page-served.js')}\n})(${given});`;
  return { type: `${SCRIPT}; charset=utf-8`, body };
}

/** What a request is for, such as `document`, `iframe` or `script`. */
export function destinationOf({ request: { headers } }: Exchange): string {
  return String(
    headers['sec-fetch-dest'] ?? (headers.accept?.includes('text/html') ? 'document' : ''),
  );
}
