import { simple } from 'acorn-walk';
import MagicString from 'magic-string';
import { parseProgram } from './parse.ts';

export function debuggerStatementsIn(code: string): { start: number; end: number }[] {
  const found: { start: number; end: number }[] = [];
  if (/\bdebugger\b/.test(code)) {
    simple(parseProgram(code), { DebuggerStatement: (node) => found.push(node) });
  }
  return found;
}

/** For a second copy of a game: it has no `debugger` statement, and no breakpoint applies to it. */
export function hiddenFromDebugger(code: string): MagicString {
  const text = new MagicString(code);
  for (const { start, end } of debuggerStatementsIn(code)) {
    text.update(start, end, ';'.padEnd(end - start));
  }
  // Breakpoints go by a script's address and by its source map.
  return text.replace(/(?<=\/\/[#@] )sourceMappingURL=(?=\S+\s*$)/, 'unmapped=');
}
