// Where the files of other sites come from: the network when recording, and only the cache in a replay.
import { messageOf, RetickError } from '../../../format/errors.ts';
import { printable } from '../../../format/text.ts';
import { notInCache } from '../../../page/runtime/outside-files.ts';
import { contentHash } from '../../files/content-hash.ts';
import { OutsideCache, type OutsideFile } from './outside-cache.ts';

export interface OutsideSource {
  /** Undefined if it cannot be had. */
  fileAt(url: URL, userAgent: string | undefined): Promise<OutsideFile | undefined>;
}

const MAX_BYTES = 2 ** 29;
const DOWNLOAD_TIMEOUT_MS = 120_000;

/** How a header's `files` names it. A query may hold a secret, so it counts by its hash. */
function nameOf({ origin, pathname, search }: URL): string {
  return origin + pathname + (search && `?${contentHash(search).slice(0, 8)}`);
}

export function isOutsideName(name: string): boolean {
  return /^https?:\/\//.test(name);
}

/** Fetches each file once, so that all recordings of one command have the same. */
export class Downloads implements OutsideSource {
  /** The hash of each file that was kept, by its name. */
  readonly kept: Record<string, string> = {};
  private readonly cache = new OutsideCache();
  private readonly hashes = new Map<string, Promise<string>>();
  private readonly say: (message: string) => void;

  constructor(say: (message: string) => void) {
    this.say = say;
  }

  async fileAt(url: URL, userAgent: string | undefined): Promise<OutsideFile | undefined> {
    const hash = this.hashes.get(url.href) ?? this.keep(url, userAgent);
    this.hashes.set(url.href, hash);
    const file = await this.cache.get(await hash);
    if (file) this.kept[nameOf(url)] = await hash;
    return file;
  }

  private async keep(url: URL, userAgent = 'retick'): Promise<string> {
    const name = printable(url.origin + url.pathname, 300);
    try {
      const file = await download(url, userAgent);
      // The browser is then sent there itself, and gets the site's own refusal.
      return file ? await this.cache.put(url, file) : '';
    } catch (error) {
      const earlier = await this.cache.latestAt(url);
      const reason = printable(messageOf(Object(error).cause ?? error));
      const outcome = earlier ? 'The copy in the cache is used.' : 'A replay will not have it.';
      this.say(`Warning: ${name} could not be kept (${reason}). ${outcome}`);
      return earlier;
    }
  }
}

async function download(url: URL, userAgent: string): Promise<OutsideFile | undefined> {
  const response = await fetch(url, {
    // Some sites answer by the browser, and some allow other origins only when one asks.
    headers: { 'User-Agent': userAgent, Origin: 'http://127.0.0.1' },
    redirect: 'manual',
    signal: AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS),
  });
  const { headers, status, ok } = response;
  const type = headers.get('Content-Type') ?? 'application/octet-stream';
  const isPublic = headers.has('Access-Control-Allow-Origin');
  const target = status >= 300 && status < 400 && headers.get('Location');
  if (!ok) {
    await response.body?.cancel();
    if (!target) return undefined;
    return { type, isPublic, body: Buffer.alloc(0), movedTo: new URL(target, url).href };
  }
  const parts: Uint8Array[] = [];
  let size = 0;
  for await (const part of response.body ?? []) {
    size += part.length;
    if (size > MAX_BYTES) throw new Error('it is larger than 512 MB');
    parts.push(part);
  }
  return { type, isPublic, body: Buffer.concat(parts) };
}

/** The files that a recording names. Throws if the cache lacks one. */
export async function cachedFiles(files: Record<string, string>): Promise<OutsideSource> {
  const cache = new OutsideCache();
  for (const [name, hash] of Object.entries(files)) {
    if (!isOutsideName(name) || (await cache.get(hash))) continue;
    throw new RetickError('file', notInCache(name.split('?')[0]), { path: cache.folder });
  }
  return {
    // A deployed site's recording names none.
    fileAt: async (url) => cache.get(files[nameOf(url)] ?? (await cache.latestAt(url))),
  };
}
