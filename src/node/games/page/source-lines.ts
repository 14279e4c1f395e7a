// Leads from a position in what a page was sent to the line of the user's own source.

import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { unescape as decodeUrl } from 'node:querystring';
import { fileURLToPath } from 'node:url';
import { AnyMap, originalPositionFor, type TraceMap } from '@jridgewell/trace-mapping';
import type { SourceLocation } from '../../../format/source-location.ts';
import { shownPath } from '../../files/paths.ts';
import { readText } from '../../files/read.ts';
import type { Position } from './rewrite-script.ts';

/** A script or a page as its source gave it. */
export type SentFile = {
  /** Where it is on disk, if it is. */
  file?: string;
  text(): string;
  isHtml: boolean;
  /** Leads back through retick's own rewriting. */
  unrewriter?(): (position: Position) => Position;
};

const MAP_COMMENT = /\/\/[#@] sourceMappingURL=(\S+)\s*$/;
/** As in `webpack://game/./src/a.ts`. */
const BUNDLER_SCHEME = /^[a-z][\w-]+:\/\/[^/]*\//;

export class SourceLines {
  private readonly sent: SentFile;
  private unrewrite: ((position: Position) => Position) | undefined;
  private map: { trace: TraceMap; folder: string } | null | undefined;

  constructor(sent: SentFile) {
    this.sent = sent;
  }

  /** Undefined where nothing is known but the position itself. */
  at(position: Position, isRewritten: boolean): SourceLocation | undefined {
    const { file, isHtml, unrewriter } = this.sent;
    if (file === undefined) return undefined;
    if (isHtml) return { file: shownPath(file), line: this.lineInFile(file, position.line) };
    if (this.map === undefined) this.map = this.readMap(file) ?? null;
    if (!this.map) return { file: shownPath(file), line: position.line };
    if (isRewritten) this.unrewrite ??= unrewriter?.();
    const { source, line } = originalPositionFor(
      this.map.trace,
      (isRewritten && this.unrewrite?.(position)) || position,
    );
    if (source === null) return { file: shownPath(file), line: position.line };
    const path = source.startsWith('file:') ? fileURLToPath(source) : decodeUrl(source);
    const found = BUNDLER_SCHEME.test(path)
      ? resolve(path.replace(BUNDLER_SCHEME, ''))
      : resolve(this.map.folder, path);
    return { file: shownPath(found), line };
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
