import { isUtf8 } from 'node:buffer';
import type { FormatRules } from '../../../format/versions.ts';
import { mapCssUrls, servedPathOf } from '../../../page/runtime/outside-files.ts';
import { hiddenFromDebugger } from '../../build/hide-from-debugger.ts';
import type { LineProbe } from '../../build/line-probe.ts';
import { traceWrites } from '../../build/trace-writes.ts';
import { isViteClient, setClientAside } from '../../build/vite-client.ts';
import { destinationOf, type Exchange, HTML, type Reply } from '../../http/exchange.ts';
import type { OutsideSource } from './outside-source.ts';
import { rewriteHtml } from './rewrite-html.ts';
import { mapBackThroughRewrite, rewriteScript, type ScriptOptions } from './rewrite-script.ts';
import { SourceLines } from './source-lines.ts';

/** How one recording or replay wants its files. */
export type Rewriting = {
  /** The path of the script that a page is to get first, if it is to get one. */
  injected?: string;
  lowered: boolean;
  replaying: boolean;
  framed?: boolean;
  /** Whether each write goes to a hook, or else which line does. */
  traces?: boolean;
  probe?: LineProbe;
  /** Set for a copy of the game that nobody sees, in which no debugger must stop. */
  unseen?: boolean;
  /** The origin that the page had when it was recorded. */
  origin?: string;
  rules: FormatRules;
  outside: OutsideSource;
};

/** `url` is set for a file of another site's. */
type ServedFile = { path: string; type: string; bytes: Buffer; url?: URL; file?: string };

type RewrittenScript = { source: Buffer; body: Uint8Array; lines: SourceLines };

const SCRIPT = 'text/javascript';

/** Rewrites pages, scripts and styles as they are served. */
export class Rewriter {
  /** The latest version of each script, for each way of rewriting it. */
  private readonly scripts = new Map<string, RewrittenScript>();
  private readonly lines = new Map<string, SourceLines>();

  /**
   * The way back to the user's lines from a page or a script that was sent. The player has a plain
   * and a traced copy of a game at once, and says which it means. Otherwise it is the latest.
   */
  linesOf(address: string, isTraced: boolean | undefined): SourceLines | undefined {
    return this.lines.get(`${isTraced} ${address}`);
  }

  private noteSent(address: string, { traces = false }: Rewriting, lines: SourceLines): void {
    for (const isTraced of [traces, undefined]) this.lines.set(`${isTraced} ${address}`, lines);
  }

  /** Undefined for a file that goes as it is. */
  reply(exchange: Exchange, file: ServedFile, rewriting: Rewriting): Reply | undefined {
    const { path, type, bytes } = file;
    const { injected, lowered, replaying, framed, origin, rules } = rewriting;
    const mapUrl = rules.mapsAddresses
      ? urlMapper(origin ?? exchange.url.origin, file.url)
      : undefined;
    const address = addressKey(exchange.url);
    const text = (): string => bytes.toString();
    const addHooks = hooksFor(
      rewriting,
      new SourceLines({ file: file.file, text, isHtml: type === 'text/html' }),
    );
    const hooksAddress = replaying && rules.mapsAddresses;
    const common = {
      lowered,
      framed: framed && (lowered || hooksAddress),
      hooksAddress,
      addHooks,
      mapUrl,
      warnsAs: replaying ? undefined : path,
    };
    if (type === 'text/html' && injected) {
      const body = rewritten(bytes, (html) =>
        rewriteHtml(html, { ...common, injected, replaying }),
      );
      this.noteSent(address, rewriting, new SourceLines({ file: file.file, text, isHtml: true }));
      // Browsers guess differently where a page does not say.
      const guessed = isUtf8(bytes) && !/<meta[^>]+charset/i.test(bytes.toString('latin1'));
      return { type: guessed ? HTML : type, body };
    }
    if (type.startsWith('text/css') && mapUrl && (file.url || bytes.includes('//'))) {
      return { type, body: rewritten(bytes, (css) => mapCssUrls(css, mapUrl)) };
    }
    const isScript = type === SCRIPT || /^(script|(shared)?worker)$/.test(destinationOf(exchange));
    if (!isScript || type.startsWith('application/json')) return undefined;
    if (isViteClient(exchange.url.pathname)) return { type: SCRIPT, body: setClientAside(text()) };
    const { traces, unseen, probe } = rewriting;
    const key = [
      address,
      traces,
      unseen,
      origin,
      lowered,
      common.framed,
      hooksAddress,
      replaying,
    ].join();
    let script = probe ? undefined : this.scripts.get(key);
    if (!script?.source.equals(bytes)) {
      const lines = new SourceLines({
        file: file.file,
        text,
        isHtml: false,
        createMapBack: () => mapBackThroughRewrite(text(), common),
      });
      script = {
        source: bytes,
        lines,
        body: rewritten(bytes, (code) => rewriteScript(code, common)),
      };
      if (!probe) this.scripts.set(key, script);
    }
    this.noteSent(address, rewriting, script.lines);
    return { type: file.url && /script/.test(type) ? type : SCRIPT, body: script.body };
  }
}

function hooksFor(
  { traces, probe, unseen }: Rewriting,
  lines: SourceLines,
): ScriptOptions['addHooks'] {
  if (traces) return (code) => traceWrites(unseen ? hiddenFromDebugger(code).toString() : code);
  if (!probe) return unseen ? hiddenFromDebugger : undefined;
  return (code, firstLine) =>
    lines.covers(probe.file)
      ? probe.insert(code, ({ line, column }) =>
          lines.originAt({ line: line + firstLine - 1, column }),
        )
      : undefined;
}

/** Without the stamp that a dev server adds after an edit. */
export function addressKey({ pathname, search }: Pick<URL, 'pathname' | 'search'>): string {
  return pathname + search.replace(/[?&]t=\d+/, '');
}

/** Maps the URLs that name a site. In another site's file, so do those that begin with a slash. */
function urlMapper(origin: string, outsideBase: URL | undefined): (url: string) => string {
  return (url) => {
    const namesSite = /^(https?:)?\/\//i.test(url) || (outsideBase && url.startsWith('/'));
    const base = outsideBase ?? origin;
    if (!namesSite || !URL.canParse(url, String(base))) return url;
    return servedPathOf(new URL(url, base), origin) || url;
  };
}

/** Latin-1 gives every byte back as it was, whatever the file's real encoding. */
function rewritten(bytes: Buffer, rewrite: (text: string) => string): Uint8Array {
  const encoding = isUtf8(bytes) ? 'utf8' : 'latin1';
  const text = bytes.toString(encoding);
  const mark = text.startsWith('\uFEFF') ? '\uFEFF' : '';
  return Buffer.from(mark + rewrite(text.slice(mark.length)), encoding);
}
