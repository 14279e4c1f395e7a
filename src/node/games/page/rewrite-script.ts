import { full } from 'acorn-walk';
import MagicString from 'magic-string';
import { IMPORT_HOOK } from '../../../page/runtime/schema.ts';
import { type Edited, editedOf, mapBackThrough, type PositionMapper } from '../../build/edits.ts';
import { lowerExponent } from '../../build/lower-exponent.ts';
import { parseProgram } from '../../build/parse.ts';
import { hookPlaces, type Places, scriptLiteral } from './hook-places.ts';

export type ScriptOptions = Places & {
  /** Whether `**` is made portable and `import()` a task. */
  lowered: boolean;
  /** Adds the hooks of a query or a diagnosis. The code begins at `firstLine` of its file. */
  addHooks?(code: string, firstLine: number): MagicString | undefined;
  firstLine?: number;
  /** Gives the path at which retick serves a module, if that is not the one that the code names. */
  mapUrl?(url: string): string;
};

// It begins with a name, so that it cannot continue a line that has no semicolon, and it works
// where there is no hook.
const IMPORT = ` Reflect.apply(globalThis.${IMPORT_HOOK}??(f=>f),0,[(a,b)=>import(a,b)])`;

const IMPORTED_URL = /\b(?:from|import)\s*\(?\s*["']((?:https?:)?\/[^"'\n]*)/g;

/** Every line keeps its number. */
export function rewriteScript(source: string, options: ScriptOptions): string {
  return passesOver(source, options).at(-1)?.code ?? source;
}

/** Gives the way back from a position in the rewritten script to the one in `source`. */
export function mapBackThroughRewrite(source: string, options: ScriptOptions): PositionMapper {
  return mapBackThrough(passesOver(source, options));
}

function passesOver(source: string, options: ScriptOptions): Edited[] {
  const { lowered, addHooks, firstLine = 1, mapUrl } = options;
  const passes: Edited[] = [];
  const run = (pass: (code: string) => Edited | MagicString | undefined): void => {
    const edited = pass(passes.at(-1)?.code ?? source);
    if (edited) passes.push(edited instanceof MagicString ? editedOf(edited) : edited);
  };
  try {
    // First, so that the positions that it names are those of the source.
    if (addHooks) run((code) => addHooks(code, firstLine));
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
