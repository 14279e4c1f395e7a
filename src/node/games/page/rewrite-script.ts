import type { AnyNode } from 'acorn';
import { full } from 'acorn-walk';
import MagicString from 'magic-string';
import { partitionPoint } from '../../../format/binary-search.ts';
import { IMPORT_HOOK, WRITE_HOOK } from '../../../page/runtime/schema.ts';
import { lowerExponent, parseProgram } from '../../build/lower-exponent.ts';
import { hookPlaces, type Places, scriptLiteral } from './hook-places.ts';

/** Where a piece of code lies, if its writes are to be traced. */
type Traced = { file: string; firstLine: number };

export type ScriptOptions = Places & {
  /** Whether `**` is made portable and `import()` a task. */
  lowered: boolean;
  traced?: Traced;
  /** Gives the path at which retick serves a module, if that is not the one that the code names. */
  mapUrl?(url: string): string;
};

// Each replacement begins with a name, so that it cannot continue a line that has no semicolon, and
// each works where there are no hooks.
const IMPORT = ` Reflect.apply(globalThis.${IMPORT_HOOK}??(f=>f),0,[(a,b)=>import(a,b)])`;
const WRITE = ` Reflect.apply(globalThis.${WRITE_HOOK}??(v=>v),0,[`;
const MAYBE_IMPORTS_URL = /\b(from|import)\s*\(?\s*["'](https?:)?\//;

/** Every line keeps its number. */
export function rewriteScript(source: string, options: ScriptOptions): string {
  const { lowered, traced, mapUrl } = options;
  try {
    let code = lowered ? lowerExponent(source).code : source;
    if (mapUrl && MAYBE_IMPORTS_URL.test(code)) code = mapImports(code, mapUrl);
    code = hookPlaces(code, options);
    return lowered && (traced || /\bimport\s*\(/.test(code)) ? addHooks(code, traced) : code;
  } catch (error) {
    // The browser has the last word on what is JavaScript, and says where it is not.
    if (error instanceof SyntaxError) return source;
    throw error;
  }
}

function mapImports(code: string, mapUrl: (url: string) => string): string {
  const text = new MagicString(code);
  full(parseProgram(code), (node) => {
    const source = 'source' in node ? node.source : undefined;
    if (source?.type !== 'Literal' || typeof source.value !== 'string') return;
    const mapped = mapUrl(source.value);
    if (mapped !== source.value) text.update(source.start, source.end, scriptLiteral(mapped));
  });
  return text.toString();
}

function addHooks(code: string, traced: Traced | undefined): string {
  const text = new MagicString(code);
  const lineOf = lineFinder(code);
  const trace = ({ start, end }: AnyNode): void => {
    if (!traced) return;
    const place = `${scriptLiteral(traced.file)},${traced.firstLine + lineOf(start)}`;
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
