import { printable } from './text.ts';

/** A line of the user's source. */
export type SourceLocation = {
  /** A path from the working folder, or an absolute one. */
  file: string;
  /** From 1. */
  line: number;
  /** What was running. For a page, `setup` is its loading and `update` is all that follows. */
  phase?: 'module' | 'setup' | 'update' | 'draw';
};

export function phaseOfTick(tick: number): SourceLocation['phase'] {
  return tick === 0 ? 'setup' : 'update';
}

export function formatLocation({ file, line }: SourceLocation): string {
  return `${printable(file)}:${line}`;
}

export function sameLocation(
  a: SourceLocation | undefined,
  b: SourceLocation | undefined,
): boolean {
  return a?.file === b?.file && a?.line === b?.line;
}

export function inDependency({ file }: SourceLocation): boolean {
  return file.includes('node_modules');
}

/** The innermost frame in the game's own code, or failing that, in a library. */
export function ownFrame(
  frames: readonly SourceLocation[],
  inLibrary = inDependency,
): SourceLocation | undefined {
  return frames.find((frame) => !inLibrary(frame)) ?? frames[0];
}

/** Where in the user's source something was thrown, if that can be told. */
export type Locate = (error: unknown) => SourceLocation | undefined;
