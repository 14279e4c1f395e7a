// Leads from a position in what a page was sent to the line of the user's own source.

import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { unescape as decodeUrl } from 'node:querystring';
import { fileURLToPath } from 'node:url';
import { AnyMap, originalPositionFor, type TraceMap } from '@jridgewell/trace-mapping';
import type { SourceLocation } from '../../../format/source-location.ts';
import type { PositionMapper } from '../../build/edits.ts';
import type { OriginAt } from '../../build/line-probe.ts';
import type { Position } from '../../build/parse.ts';
import { shownPath } from '../../files/paths.ts';
import { readText } from '../../files/read.ts';

/** A script or a page as its source gave it. */
type SentFile = {
  /** Where it is on disk, if it is. */
  file?: string;
  text(): string;
  isHtml: boolean;
  /** Leads back through retick's own rewriting. */
  createMapBack?(): PositionMapper;
};

const MAP_COMMENT = /\/\/[#@] sourceMappingURL=(\S+)\s*$/;
/** As in `webpack://game/./src/a.ts`. */
const BUNDLER_SCHEME = /^[a-z][\w-]+:\/\/[^/]*\//;

export class SourceLines {
  private readonly sent: SentFile;
  private mapBack: PositionMapper | undefined;
  private map: { trace: TraceMap; folder: string } | null | undefined;

  constructor(sent: SentFile) {
    this.sent = sent;
  }

  /** Undefined where nothing is known but the position itself. */
  at(position: Position): SourceLocation | undefined {
    const { file, createMapBack } = this.sent;
    if (file === undefined) return undefined;
    if (this.sourceMap) this.mapBack ??= createMapBack?.();
    const found = this.originAt(this.mapBack?.(position) ?? position);
    return { file: found?.file ?? shownPath(file), line: found?.line ?? position.line };
  }

  /** For a position before retick's rewriting. Undefined for code that a compiler has added. */
  originAt(position: Position): ReturnType<OriginAt> {
    const { file, isHtml } = this.sent;
    if (file === undefined) return undefined;
    if (isHtml) return { file: shownPath(file), line: this.lineInFile(file, position.line) };
    if (!this.sourceMap) return { file: shownPath(file), line: position.line };
    const { source, line, name } = originalPositionFor(this.sourceMap.trace, position);
    return source === null
      ? undefined
      : { file: this.pathOf(source), line, name: name ?? undefined };
  }

  /** Whether some of it may come from that file, which is as `shownPath` gives it. */
  covers(shown: string): boolean {
    const { file } = this.sent;
    const sources = this.sourceMap?.trace.resolvedSources.map((source) => this.pathOf(source));
    return (sources ?? (file === undefined ? [] : [shownPath(file)])).includes(shown);
  }

  private get sourceMap(): SourceLines['map'] {
    const { file, isHtml } = this.sent;
    if (this.map === undefined) this.map = (file && !isHtml && this.readMap(file)) || null;
    return this.map;
  }

  private pathOf(source: string): string {
    const path = source.startsWith('file:') ? fileURLToPath(source) : decodeUrl(source);
    const folder = BUNDLER_SCHEME.test(path) ? '.' : (this.map?.folder ?? '.');
    return shownPath(resolve(folder, path.replace(BUNDLER_SCHEME, '')));
  }

  /** A map that is missing or broken leaves the script's own lines. */
  private readMap(file: string): SourceLines['map'] {
    const text = this.sent.text();
    const url = MAP_COMMENT.exec(text.slice(text.lastIndexOf('sourceMappingURL=') - 4))?.[1];
    const inline = url?.match(/^data:[^,]*base64,(.*)/)?.[1];
    // A build may hide its maps by leaving out the comment.
    const path =
      url && !inline ? resolve(dirname(file), decodeUrl(url.split('?')[0])) : `${file}.map`;
    try {
      const json = inline ? Buffer.from(inline, 'base64').toString() : readText(path);
      return { trace: new AnyMap(JSON.parse(json)), folder: dirname(path) };
    } catch {
      return undefined;
    }
  }

  /** A dev server adds lines to a page, and gives no map of that. */
  private lineInFile(file: string, line: number): number {
    const wanted = this.sent.text().split('\n')[line - 1]?.trim();
    const lines = existsSync(file) ? readText(file).split('\n', line) : [];
    return lines.findLastIndex((each) => each.trim() === wanted) + 1 || line;
  }
}
