import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { unescape as decodeUrl } from 'node:querystring';
import type { Change } from '../../../format/errors.ts';
import type { Header } from '../../../format/header.ts';
import { ownFrame, type SourceLocation } from '../../../format/source-location.ts';
import { parseStack, type StackFrame } from '../../../format/stack.ts';
import { outsideUrlOf } from '../../../page/runtime/outside-files.ts';
import { compareBuilds } from '../../../run/policy.ts';
import { OWN_PATH } from '../../../upload/protocol.ts';
import { isViteClient } from '../../build/vite-client.ts';
import { fingerprint } from '../../files/fingerprints.ts';
import { portablePath, shownPath } from '../../files/paths.ts';
import { readText } from '../../files/read.ts';
import { type Exchange, plain, type Reply } from '../../http/exchange.ts';
import { fileWithin, withIndex } from '../../http/file-reply.ts';
import type { FileSource } from './file-source.ts';
import { outsideReply } from './outside-reply.ts';
import { isOutsideName } from './outside-source.ts';
import { addressKey, Rewriter, type Rewriting } from './rewriter.ts';
import { type ScriptTag, scriptTagIn } from './script-tag.ts';

const LIBRARY = /node_modules|vendor|\blibs?\/|[.-]min\.js$/;
const FINGERPRINTS_KEPT = 20;

/** A file's fingerprint, and the time at which it was served. */
type Served = { fingerprint: string; at: number };

/** A page game's files, as retick serves them. */
export class PageFiles {
  readonly source: FileSource;
  /** What `--watch` gives, or else the game's own settings. */
  readonly watch: string | undefined;
  /** For each file that has been asked for, its latest fingerprints and when they were taken. */
  private readonly served = new Map<string, Served[]>();
  private readonly rewriter = new Rewriter();

  constructor(source: FileSource, watch: string | undefined) {
    this.source = source;
    this.watch = watch ?? source.watch ?? this.tag.watch;
  }

  get tag(): ScriptTag {
    const { entry } = this.source;
    return existsSync(entry) ? scriptTagIn(readText(entry)) : {};
  }

  get servedFiles(): string[] {
    return Array.from(this.served.keys(), (path) => join(this.source.root, path));
  }

  /** Of each file as it was last served. With `since`, of those that a page which began then was sent. */
  fingerprints(since?: number): Record<string, string> {
    const pick = (path: string, history: Served[]): Served | undefined => {
      if (since === undefined) return history.at(-1);
      // A page is served before its recording begins, and its other files afterwards.
      if (/\.html?$/.test(path)) return history.findLast(({ at }) => at <= since);
      return history.find(({ at }) => at >= since);
    };
    const found = [...this.served].flatMap(([path, history]) => {
      const taken = pick(path, history);
      return taken ? [[path, taken.fingerprint]] : [];
    });
    return Object.fromEntries(found.sort(([a], [b]) => (a < b ? -1 : 1)));
  }

  forgetServed(): void {
    this.served.clear();
  }

  /** Installed packages are left out, as a dev server serves them from a cache. */
  async noteServed(file: string): Promise<void> {
    const path = portablePath(this.source.root, file);
    if (this.source.hasRoutes && /(^|\/)(\.|node_modules\/)/.test(path)) return;
    const taken = { at: Date.now(), fingerprint: fingerprint(await readFile(file)) };
    this.served.set(path, [...(this.served.get(path) ?? []).slice(1 - FINGERPRINTS_KEPT), taken]);
  }

  /** A copy of a game's folder has another name, so only the files tell whether it is the same game. */
  async changesSince(header: Header, strict?: boolean): Promise<Change[]> {
    const { root, entry } = this.source;
    // Other sites' files come from the cache by their hash, so they cannot have changed.
    const found = Object.entries(header.files).filter(([name]) => isOutsideName(name));
    for (const path of new Set([portablePath(root, entry), ...Object.keys(header.files)])) {
      const file = await fileWithin(root, encodeURIComponent(path));
      if (file) found.push([path, fingerprint(await readFile(file))]);
    }
    const version = header.version && (this.tag.version ?? header.version);
    return compareBuilds(header, { ...header, version, files: Object.fromEntries(found) }, strict);
  }

  readonly locate = (
    error: unknown,
    pathInRoot = (path: string) => path,
  ): SourceLocation | undefined => {
    const { stack, isTraced } = Object(error);
    const frames = parseStack(stack).flatMap((frame) => {
      if (!/^https?:/.test(frame.file) || !URL.canParse(frame.file)) return [];
      const { pathname, search } = new URL(frame.file);
      if (pathname.startsWith(OWN_PATH) || isViteClient(pathname)) return [];
      const file = addressKey({ pathname: pathInRoot(pathname), search });
      return this.inProject({ ...frame, file }, isTraced);
    });
    const { root } = this.source;
    return ownFrame(
      frames,
      ({ file }) => isOutsideName(file) || LIBRARY.test(portablePath(root, file)),
    );
  };

  /** From a position in a file of the site's to the user's own line, through its source map. */
  private inProject({ file, line, column }: StackFrame, isTraced?: boolean): SourceLocation {
    const found = this.rewriter.linesOf(file, isTraced)?.at({ line, column: column - 1 });
    const path = decodeUrl(withIndex(file.split('?')[0]));
    return found ?? { file: outsideUrlOf(path) ?? shownPath(join(this.source.root, path)), line };
  }

  async answer(exchange: Exchange, rewriting: Rewriting): Promise<Reply> {
    if (exchange.request.headers['service-worker']) {
      return plain(403, 'A service worker would hide the page from retick.');
    }
    const { pathname, search } = exchange.url;
    const outsideUrl = rewriting.rules.mapsAddresses ? outsideUrlOf(pathname + search) : undefined;
    if (outsideUrl) return outsideReply(exchange, outsideUrl, this.rewriter, rewriting);
    const found = await this.source.read(exchange, rewriting);
    if (!('bytes' in found)) return found;
    const { file } = found;
    if (file) await this.noteServed(file);
    const path = file ? portablePath(this.source.root, file) : pathname;
    return this.rewriter.reply(exchange, { ...found, path }, rewriting) ?? found.asItIs();
  }
}
