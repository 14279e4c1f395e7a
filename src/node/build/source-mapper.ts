import { relative, resolve, sep } from 'node:path';
import { unescape as decodeUrl } from 'node:querystring';
import { originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import type { SourceLocation } from '../../run/game.ts';

/** How deep a stack must go: a journal call lies several frames below the game's own line. */
export const STACK_FRAMES = 40;

/** Whether a file is retick's own code, such as the Lua adapter in a game's bundle. */
export function isOwnFile(path: string): boolean {
  return path.startsWith(resolve(import.meta.dirname, '../..') + sep);
}

/** A path as the user would type it here. */
export function shownPath(path: string): string {
  const near = relative('.', path);
  return near.startsWith('../../') ? path : near;
}

/** Leads from positions in a bundle to the user's own files. */
export class SourceMapper {
  private readonly bundle: { root: string; map: string };
  private trace: TraceMap | undefined;

  constructor(bundle: { root: string; map: string }) {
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

  /** An error from another language says where it is itself, in `place`, by a path from the root. */
  ofError(error: unknown, scriptName: string): SourceLocation | undefined {
    const { place, stack } = (error ?? {}) as { place?: SourceLocation; stack?: string };
    if (typeof place?.file !== 'string') return this.inStack(stack, scriptName);
    return { file: shownPath(resolve(this.bundle.root, place.file)), line: place.line };
  }

  /** The innermost frame in the user's own code, or failing that, in a dependency. */
  inStack(stack: unknown, scriptName: string): SourceLocation | undefined {
    const sourceMapper = String(stack)
      .split('\n')
      .flatMap((frame) => {
        const [, line, column] = /^:(\d+):(\d+)/.exec(frame.split(scriptName)[1] ?? '') ?? [];
        return (line && this.at(Number(line), Number(column) - 1)) || [];
      });
    return sourceMapper.find(({ file }) => !file.includes('node_modules')) ?? sourceMapper[0];
  }
}
