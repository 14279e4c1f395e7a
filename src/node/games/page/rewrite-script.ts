import { originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import type { AnyNode } from 'acorn';
import { full } from 'acorn-walk';
import MagicString from 'magic-string';
import { partitionPoint } from '../../../format/binary-search.ts';
import { IMPORT_HOOK, WRITE_HOOK } from '../../../page/runtime/schema.ts';
import { lowerExponent, parseProgram } from '../../build/lower-exponent.ts';
import type { Places } from './hook-places.ts';
import { hookPlaces, scriptLiteral } from './hook-places.ts';

/** Where a piece of code lies, if its writes are to be traced. */
type Traced = { file: string; firstLine: number };

export type ScriptOptions = Places & {
  /** Whether `**` is made portable and `import()` a task. */
  lowered: boolean;
  traced?: Traced;
  /** Gives the path at which retick serves a module, if that is not the one that the code names. */
  mapUrl?(url: string): string;
};

/** Lines count from 1, and columns from 0. */
export type Position = { line: number; column: number };
/** What one pass has made of the code. `map` is undefined if it has changed nothing. */
export type Edited = { code: string; map(): string | undefined };

// Each replacement begins with a name, so that it cannot continue a line that has no semicolon, and
// each works where there are no hooks.
const IMPORT = ` Reflect.apply(globalThis.${IMPORT_HOOK}??(f=>f),0,[(a,b)=>import(a,b)])`;
const WRITE = ` Reflect.apply(globalThis.${WRITE_HOOK}??(v=>v),0,[`;
const IMPORTED_URL = /\b(?:from|import)\s*\(?\s*["']((?:https?:)?\/[^"'\n]*)/g;

/** Every line keeps its number. */
export function rewriteScript(source: string, options: ScriptOptions): string {
  return passesOver(source, options).at(-1)?.code ?? source;
}

/** Gives the way back from a position in the rewritten script to the one in `source`. */
export function unrewriter(
  source: string,
  options: ScriptOptions,
): (position: Position) => Position {
  const maps = passesOver(source, options)
    .flatMap(({ map }) => map() ?? [])
    .map((map) => new TraceMap(map));
  return (position) =>
    maps.reduceRight(
      (at, map) => ({ line: at.line, column: originalPositionFor(map, at).column ?? 0 }),
      position,
    );
}

function passesOver(source: string, options: ScriptOptions): Edited[] {
  const { lowered, traced, mapUrl } = options;
  const passes: Edited[] = [];
  const run = (pass: (code: string) => Edited | MagicString | undefined): void => {
    const edited = pass(passes.at(-1)?.code ?? source);
    if (edited) passes.push(edited instanceof MagicString ? editedOf(edited) : edited);
  };
  try {
    // First, so that the positions that it names are those of the source.
    if (lowered && traced) run((code) => traceWrites(code, traced));
    if (lowered) run(lowerExponent);
    if (mapUrl) run((code) => mapImports(code, mapUrl));
    run((code) => hookPlaces(code, options));
    if (lowered) run(hookImports);
    return passes;
  } catch (error) {
    // The browser has the last word on what is JavaScript, and says where it is not.
    if (error instanceof SyntaxError) return [];
    throw error;
  }
}

function editedOf(text: MagicString): Edited {
  return {
    code: text.toString(),
    map: () => text.generateMap({ source: 'script', hires: 'boundary' }).toString(),
  };
}

/** It goes by the text alone, so it may list more. */
function urlsImportedBy(code: string): string[] {
  return Array.from(code.matchAll(IMPORTED_URL), ([, url]) => url);
}

function mapImports(code: string, mapUrl: (url: string) => string): MagicString | undefined {
  if (urlsImportedBy(code).every((url) => mapUrl(url) === url)) return undefined;
  const text = new MagicString(code);
  full(parseProgram(code), (node) => {
    const source = 'source' in node ? node.source : undefined;
    if (source?.type !== 'Literal' || typeof source.value !== 'string') return;
    const mapped = mapUrl(source.value);
    if (mapped !== source.value) text.update(source.start, source.end, scriptLiteral(mapped));
  });
  return text;
}

function hookImports(code: string): MagicString | undefined {
  if (!/\bimport\s*\(/.test(code)) return undefined;
  const text = new MagicString(code);
  full(parseProgram(code), ({ type, start }) => {
    if (type === 'ImportExpression') text.update(start, start + 'import'.length, IMPORT);
  });
  return text;
}

function traceWrites(code: string, { file, firstLine }: Traced): MagicString {
  const text = new MagicString(code);
  const breaks = Array.from(code.matchAll(/\r\n?|\n/g), (found) => found.index + found[0].length);
  const trace = ({ start, end }: AnyNode): void => {
    const lines = partitionPoint(breaks.length, (index) => breaks[index] <= start);
    const place = `${scriptLiteral(file)},${firstLine + lines},${start - (breaks[lines - 1] ?? 0)}`;
    text.prependRight(start, WRITE).appendLeft(end, `,${place}])`);
  };
  full(parseProgram(code), (node) => {
    if (node.type === 'AssignmentExpression' || node.type === 'UpdateExpression') trace(node);
    else if (node.type === 'ExpressionStatement' && node.expression.type === 'CallExpression')
      trace(node.expression);
  });
  return text;
}
