import { realpathSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { unescape as decodeUrl } from 'node:querystring';
import { type Change, RetickError } from '../../../format/errors.ts';
import type { Header } from '../../../format/header.ts';
import { ownFrame, type SourceLocation } from '../../../format/source-location.ts';
import { parseStack } from '../../../format/stack.ts';
import { OUTSIDE_PATH, outsideUrlOf } from '../../../page/runtime/outside-files.ts';
import type { RecordSetup, ReplaySetup } from '../../../page/setup.ts';
import { compareBuilds } from '../../../run/policy.ts';
import { OWN_PATH } from '../../../upload/protocol.ts';
import type { GameSpec } from '../../driver/driver.ts';
import { fingerprint, portablePath } from '../../files/fingerprints.ts';
import { builtFile, shownPath } from '../../files/paths.ts';
import { readInput, withFile } from '../../files/read.ts';
import {
  type Exchange,
  NOT_FOUND,
  plain,
  type Reply,
  redirect,
  scriptReply,
} from '../../http/exchange.ts';
import { fileReply, fileWithin, requestedFile, typeOf, withIndex } from '../../http/file-reply.ts';
import { entryOf, pageName } from './entry.ts';
import { outsideReply } from './outside-reply.ts';
import { isOutsideName } from './outside-source.ts';
import { packedFileFor, unpackBuildFile } from './packed-files.ts';
import { Rewriter, type Rewriting } from './rewriter.ts';

const LIBRARY = /node_modules|vendor|\blibs?\/|[.-]min\.js$/;

/** A page game's files, as retick serves them. */
export class PageFiles {
  readonly root: string;
  readonly name: string;
  /** The entry file's path from the root, and as it stands in a URL. */
  readonly entry: string;
  readonly entryPath: string;
  private readonly served = new Map<string, string>();
  private readonly rewriter = new Rewriter();

  constructor(spec: Pick<GameSpec, 'path' | 'root'>) {
    const entry = entryOf(spec.path);
    const { root = dirname(entry) } = spec;
    this.root = withFile('open', root, () => realpathSync(root));
    this.name = pageName(entry);
    this.entry = portablePath(this.root, entry);
    if (this.entry.startsWith('../')) {
      const message = `${spec.path} does not lie within --root ${root}.`;
      throw new RetickError('usage', message, { argument: '--root' });
    }
    this.entryPath = `/${this.entry.split('/').map(encodeURIComponent).join('/')}`;
    if (/^(fffe|feff)/.test(readInput(entry).toString('hex', 0, 2))) {
      const message = `${this.entry} is saved as UTF-16. Save it as UTF-8.`;
      throw new RetickError('syntax', message, { path: entry });
    }
  }

  /** The fingerprint of each file that has been asked for. */
  get fingerprints(): Record<string, string> {
    return Object.fromEntries([...this.served].sort(([a], [b]) => (a < b ? -1 : 1)));
  }

  /** A copy of a game's folder has another name, so only the files tell whether it is the same game. */
  async changesSince(header: Header, strict?: boolean): Promise<Change[]> {
    // Other sites' files come from the cache by their hash, so they cannot have changed.
    const found = Object.entries(header.files).filter(([name]) => isOutsideName(name));
    for (const path of new Set([this.entry, ...Object.keys(header.files)])) {
      const file = await fileWithin(this.root, encodeURIComponent(path));
      if (file) found.push([path, fingerprint(await readFile(file))]);
    }
    return compareBuilds(header, { ...header, files: Object.fromEntries(found) }, strict);
  }

  readonly locate = (
    error: unknown,
    pathInRoot = (path: string) => path,
  ): SourceLocation | undefined => {
    const frames = parseStack(Object(error).stack).flatMap(({ file, line }) => {
      const path = file.startsWith('http:') && URL.canParse(file) && new URL(file).pathname;
      return path && !path.startsWith(OWN_PATH)
        ? { file: decodeUrl(withIndex(pathInRoot(path))), line }
        : [];
    });
    const frame = ownFrame(
      frames,
      ({ file }) => LIBRARY.test(file) || file.startsWith(OUTSIDE_PATH),
    );
    return frame && this.inProject(frame);
  };

  /** From a path in the site to one that the user would type. */
  inProject({ file, line }: SourceLocation): SourceLocation {
    return { file: outsideUrlOf(file) ?? shownPath(join(this.root, file)), line };
  }

  async answer(exchange: Exchange, rewriting: Rewriting): Promise<Reply> {
    if (exchange.request.headers['service-worker']) {
      return plain(403, 'A service worker would hide the page from retick.');
    }
    const { unpacksBuilds, mapsAddresses } = rewriting.rules;
    const { pathname, search } = exchange.url;
    const outsideUrl = mapsAddresses ? outsideUrlOf(pathname + search) : undefined;
    if (outsideUrl) return outsideReply(exchange, outsideUrl, this.rewriter, rewriting);
    let file = await requestedFile(exchange, this.root);
    if (unpacksBuilds) file ??= await packedFileFor(exchange, this.root);
    if (!file) {
      const isFolder = unpacksBuilds && (await fileWithin(this.root, `${pathname}/index.html`));
      return isFolder
        ? redirect(exchange, `${pathname.replace(/^\/+/, '/')}/${search}`)
        : NOT_FOUND;
    }
    const stored = await readFile(file);
    const path = portablePath(this.root, file);
    const print = fingerprint(stored);
    const unpacked = unpacksBuilds ? await unpackBuildFile(file, stored, exchange.url) : undefined;
    const bytes = unpacked?.bytes ?? stored;
    this.served.set(path, print);
    const type = typeOf(unpacked?.name ?? file);
    const rewritten = this.rewriter.reply(exchange, { path, type, bytes }, rewriting);
    return rewritten ?? (unpacked ? { type, body: bytes } : fileReply(exchange, file));
  }
}

/** The recorder or the replayer, which a served page gets as its first script. */
export function injectedScript(setup: RecordSetup | ReplaySetup | null): Reply {
  const given = `JSON.parse(${JSON.stringify(JSON.stringify(setup))})`;
  return scriptReply(`((RETICK_SETUP)=>{${builtFile('retick-page-served.js')}\n})(${given});`);
}
