import type { SourceLocation } from '../format/source-location.ts';

/** An error that Lua code did not catch. `place` has a path from the game's folder. */
export class LuaError extends Error {
  override readonly name = 'LuaError';
  readonly place: SourceLocation | undefined;

  constructor(message: string, traceback: string, place: SourceLocation | undefined) {
    super(message);
    this.place = place;
    this.stack = `${this.name}: ${message}\n${traceback}`;
  }
}

/** Lua shortens a long file name to its end. */
function locationAt(
  shown: string,
  line: string,
  files: Iterable<string>,
): SourceLocation | undefined {
  for (const file of files) {
    const fits = shown.startsWith('...') ? file.endsWith(shown.slice(3)) : file === shown;
    if (fits) return { file, line: Number(line) };
  }
  return undefined;
}

/** The last of the positions that begin a message: each coroutine that it leaves adds its own. */
export function placeInMessage(
  message: string,
  files: readonly string[],
): SourceLocation | undefined {
  const positions = Array.from(message.matchAll(/([^:\n]+):(\d+): /gy));
  return positions.map(([, file, line]) => locationAt(file, line, files)).findLast(Boolean);
}

export function placeInTraceback(
  traceback: string,
  files: readonly string[],
): SourceLocation | undefined {
  const frames = Array.from(traceback.matchAll(/^\t([^:\n]+):(\d+): /gm));
  return frames.map(([, file, line]) => locationAt(file, line, files)).find(Boolean);
}
