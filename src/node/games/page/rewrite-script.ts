import type { AnyNode } from 'acorn';
import { full } from 'acorn-walk';
import MagicString from 'magic-string';
import { partitionPoint } from '../../../format/binary-search.ts';
import { IMPORT_HOOK, WRITE_HOOK } from '../../../page/runtime/schema.ts';
import { lowerExponent, parseProgram } from '../../build/lower-exponent.ts';

/** Where a piece of code lies, if its writes are to be traced. */
type Traced = { file: string; firstLine: number };

// Each replacement begins with a name, so that it cannot continue a line that has no semicolon, and
// each works in a worker, which has no hooks.
const IMPORT = ` Reflect.apply(globalThis.${IMPORT_HOOK}??(f=>f),0,[(a,b)=>import(a,b)])`;
const WRITE = ` Reflect.apply(globalThis.${WRITE_HOOK}??(v=>v),0,[`;

/** Makes `**` portable and `import()` a task. Every line keeps its number. */
export function rewriteScript(source: string, traced?: Traced): string {
  try {
    const { code } = lowerExponent(source);
    return traced || /\bimport\s*\(/.test(code) ? addHooks(code, traced) : code;
  } catch (error) {
    // The browser has the last word on what is JavaScript, and says where it is not.
    if (error instanceof SyntaxError) return source;
    throw error;
  }
}

function addHooks(code: string, traced: Traced | undefined): string {
  const text = new MagicString(code);
  const lineOf = lineFinder(code);
  const trace = ({ start, end }: AnyNode): void => {
    if (!traced) return;
    const place = `${JSON.stringify(traced.file).replaceAll('<', '\\x3c')},${traced.firstLine + lineOf(start)}`;
    text.prependRight(start, WRITE).appendLeft(end, `,${place}])`);
  };
  full(parseProgram(code), (node) => {
    if (node.type === 'ImportExpression') {
      text.update(node.start, node.start + 'import'.length, IMPORT);
    } else if (node.type === 'AssignmentExpression' || node.type === 'UpdateExpression')
      trace(node);
    else if (node.type === 'ExpressionStatement' && node.expression.type === 'CallExpression') {
      trace(node.expression);
    }
  });
  return text.toString();
}

/** Gives how many lines lie before a position. */
function lineFinder(code: string): (position: number) => number {
  const breaks = Array.from(code.matchAll(/\r\n?|\n/g), ({ index }) => index);
  return (position) => partitionPoint(breaks.length, (index) => breaks[index] < position);
}
