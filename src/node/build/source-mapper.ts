import { resolve } from 'node:path';
import { unescape as decodeUrl } from 'node:querystring';
import { originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import { ownFrame, type SourceLocation } from '../../format/source-location.ts';
import { parseStack } from '../../format/stack.ts';
import { isOwnFile, shownPath } from '../files/paths.ts';
import type { PositionMapper } from './edits.ts';
import type { Position } from './parse.ts';

/** Leads from positions in a bundle to the user's own files. */
export class SourceMapper {
  private readonly bundle: { root: string; map: string };
  private trace: TraceMap | undefined;
  private readonly mapBack: PositionMapper;

  /** `mapBack` is for a bundle that runs with hooks in it. */
  constructor(bundle: { root: string; map: string }, mapBack = (position: Position) => position) {
    this.mapBack = mapBack;
    this.bundle = bundle;
  }

  /** Lines count from 1, and columns from 0. */
  at(line: number, column: number): SourceLocation | undefined {
    this.trace ??= new TraceMap(this.bundle.map);
    const found = originalPositionFor(this.trace, { line, column });
    if (found.source === null || /^(<stdin>|<?data:|provided:)/.test(found.source)) {
      return undefined;
    }
    // A source map names its files by URL.
    const path = resolve(this.bundle.root, decodeUrl(found.source));
    return isOwnFile(path) ? undefined : { file: shownPath(path), line: found.line };
  }

  /** What the user's source calls the variable at that position, which a bundler may rename. */
  nameAt(line: number, column: number): string | undefined {
    this.trace ??= new TraceMap(this.bundle.map);
    return originalPositionFor(this.trace, { line, column }).name ?? undefined;
  }

  /** An error from another language says where it is itself, in `place`, by a path from the root. */
  ofError(error: unknown, scriptName: string): SourceLocation | undefined {
    const { place, stack } = (error ?? {}) as { place?: SourceLocation; stack?: string };
    if (typeof place?.file === 'string') {
      return { file: shownPath(resolve(this.bundle.root, place.file)), line: place.line };
    }
    const frames = parseStack(stack).filter(({ file }) => file.endsWith(scriptName));
    const positions = frames.map(({ line, column }) => this.mapBack({ line, column: column - 1 }));
    return ownFrame(positions.flatMap(({ line, column }) => this.at(line, column) ?? []));
  }
}
