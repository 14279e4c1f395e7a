import type { AnyNode, MemberExpression } from 'acorn';
import { full } from 'acorn-walk';
import MagicString from 'magic-string';
import { partitionPoint } from '../../../format/binary-search.ts';
import { IMPORT_HOOK, TOP_HOOK, WRITE_HOOK } from '../../../page/runtime/schema.ts';
import { lowerExponent, parseProgram } from '../../build/lower-exponent.ts';

/** Where a piece of code lies, if its writes are to be traced. */
type Traced = { file: string; firstLine: number };

// Each replacement begins with a name, so that it cannot continue a line that has no semicolon, and
// each works in a worker, which has no hooks.
const IMPORT = ` Reflect.apply(globalThis.${IMPORT_HOOK}??(f=>f),0,[(a,b)=>import(a,b)])`;
const WRITE = ` Reflect.apply(globalThis.${WRITE_HOOK}??(v=>v),0,[`;

const TOP = ` Reflect.apply(globalThis.${TOP_HOOK}??(v=>v),0,[`;

/** Makes `**` portable and `import()` a task. Every line keeps its number. */
export function rewriteScript(source: string, traced?: Traced, framed = false): string {
  try {
    const lowered = lowerExponent(source).code;
    const code = framed && /\btop\b/.test(lowered) ? hookTop(lowered) : lowered;
    return traced || /\bimport\s*\(/.test(code) ? addHooks(code, traced) : code;
  } catch (error) {
    // The browser has the last word on what is JavaScript, and says where it is not.
    if (error instanceof SyntaxError) return source;
    throw error;
  }
}

/** `top` cannot be patched. The hook goes by the value, so a variable of that name does no harm. */
function hookTop(code: string): string {
  const text = new MagicString(code);
  const isTop = (node: AnyNode): boolean =>
    node.type === 'MemberExpression'
      ? !node.computed && node.object.type === 'Identifier' && isTop(node.property)
      : node.type === 'Identifier' && node.name === 'top';
  // Only where it is compared or looked into, which is never a place to assign to or to call.
  const hook = (...nodes: AnyNode[]): void => {
    for (const { start, end } of nodes.filter(isTop))
      text.prependRight(start, TOP).appendLeft(end, '])');
  };
  const constructed = new Set<number>();
  const members: MemberExpression[] = [];
  full(parseProgram(code), (node) => {
    if (node.type === 'BinaryExpression' && /^[!=]=/.test(node.operator))
      hook(node.left, node.right);
    else if (node.type === 'NewExpression') constructed.add(node.callee.start);
    else if (node.type === 'MemberExpression' && isTop(node.object)) members.push(node);
  });
  for (const { start, object } of members) {
    const isOptional = object.type === 'MemberExpression' && object.optional;
    if (!constructed.has(start) && !isOptional) hook(object);
  }
  return text.toString();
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
