import { parse } from 'stacktrace-parser';

/** How deep a stack must go: a journal call lies several frames below the game's own line. */
export const STACK_FRAMES = 40;
// A stack also holds the error's message, and parsing a long line takes quadratic time.
const MAX_LINE_LENGTH = 2000;

/** Lines and columns count from 1. Code that `eval` runs has the position of that call. */
export type StackFrame = { file: string; line: number; column: number };

/** The frames that have a position, innermost first, from a stack of any engine. */
export function parseStack(stack: unknown): StackFrame[] {
  const lines = String(stack).split('\n');
  const short = lines.filter(({ length }) => length <= MAX_LINE_LENGTH).join('\n');
  return parse(short).flatMap(({ file, lineNumber: line, column }) =>
    file && line ? { file, line, column: column ?? 1 } : [],
  );
}
