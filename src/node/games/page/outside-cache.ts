// Other sites' files, kept by the hash of what they hold.
import { mkdir, readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { writeAtomically } from '../../files/atomic-write.ts';
import { contentHash, isContentHash } from '../../files/content-hash.ts';

/** A file, or where its address leads instead. */
export type OutsideFile = { type: string; body: Buffer; isPublic: boolean; movedTo?: string };

export class OutsideCache {
  readonly folder =
    process.env.RETICK_CACHE ||
    join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'retick');

  /** Returns its hash. */
  async put(url: URL, { body, ...head }: OutsideFile): Promise<string> {
    const stored = Buffer.concat([Buffer.from(`${JSON.stringify(head)}\n`), body]);
    const hash = contentHash(stored);
    await this.write(join('files', hash), stored);
    await this.write(join('addresses', contentHash(url.href)), hash);
    return hash;
  }

  /** Undefined if it is not there, or not whole. */
  async get(hash: string): Promise<OutsideFile | undefined> {
    const stored = isContentHash(hash) ? await this.read(join('files', hash)) : undefined;
    if (!stored || contentHash(stored) !== hash) return undefined;
    const headEnd = stored.indexOf('\n');
    return {
      ...JSON.parse(stored.toString('utf8', 0, headEnd)),
      body: stored.subarray(headEnd + 1),
    };
  }

  /** The hash of what the address last gave. */
  async latestAt(url: URL): Promise<string> {
    return String((await this.read(join('addresses', contentHash(url.href)))) ?? '');
  }

  private read(name: string): Promise<Buffer | undefined> {
    return readFile(join(this.folder, name)).catch(() => undefined);
  }

  /** By way of another name, since several commands may share the cache. */
  private async write(name: string, contents: Buffer | string): Promise<void> {
    const path = join(this.folder, name);
    await mkdir(dirname(path), { recursive: true });
    writeAtomically(path, contents, { flush: false });
  }
}
