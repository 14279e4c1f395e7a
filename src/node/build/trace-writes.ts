import type { AnyNode } from 'acorn';
import { full } from 'acorn-walk';
import MagicString from 'magic-string';
import { mayShortCircuit, nameOf } from '../../diagnose/module/instrument/syntax.ts';
import { WRITE_HOOK } from '../../portable/hooks.ts';
import { type Position, parseProgram } from './parse.ts';

// It begins with a name, so that it cannot continue a line that has no semicolon, and it works
// where there is no hook.
const WRITE = ` Reflect.apply(globalThis.${WRITE_HOOK}??(v=>v),0,[`;
const CHANGES_ITS_OBJECT =
  /^(push|pop|shift|unshift|splice|sort|reverse|fill|set|add|delete|assign)$/;

/**
 * Hands each write to a hook, once it is done. A call counts if its value goes unused. A write that
 * `isOwnAt` finds in the user's code also gives its offset, as its line does not depend on its callers.
 */
export function traceWrites(code: string, isOwnAt?: (position: Position) => boolean): MagicString {
  const text = new MagicString(code);
  const traced = new Set<AnyNode>();
  const trace = (node: AnyNode, target?: AnyNode): void => {
    if (traced.has(node)) return;
    traced.add(node);
    const [key = 'void 0', holder = 'void 0'] = slotOf(target);
    const offset = node.loc && isOwnAt?.(node.loc.start) ? node.start : '';
    text.prependRight(node.start, WRITE).appendLeft(node.end, `,${key},${holder},${offset}])`);
  };
  full(parseProgram(code, undefined, isOwnAt !== undefined), (node) => {
    if (node.type === 'AssignmentExpression') trace(node, node.left);
    else if (node.type === 'UpdateExpression') trace(node, node.argument);
    else if (node.type === 'UnaryExpression' && node.operator === 'delete') trace(node);
    else if (node.type === 'ExpressionStatement' && isCall(node.expression)) trace(node.expression);
    else if (node.type === 'CallExpression' && changesItsObject(node)) trace(node);
  });
  return text;
}

function isCall(node: AnyNode): boolean {
  return node.type === 'CallExpression' || node.type === 'ChainExpression';
}

/** Wrapping a part of `a?.b().c` would end its short circuit. */
function changesItsObject({ callee, optional }: AnyNode & { type: 'CallExpression' }): boolean {
  if (callee.type !== 'MemberExpression' || optional || mayShortCircuit(callee)) return false;
  return !callee.computed && CHANGES_ITS_OBJECT.test(nameOf(callee.property) ?? '');
}

/** The key and the holder, as far as naming them runs no code. */
function slotOf(target: AnyNode | undefined): [key?: string, holder?: string] {
  if (target?.type === 'Identifier') return [`"${target.name}"`];
  if (target?.type !== 'MemberExpression') return [];
  const { object, property, computed } = target;
  const name = computed ? undefined : nameOf(property);
  const key = name === undefined || name === 'length' ? undefined : `"${name}"`;
  if (object.type === 'ThisExpression') return [key, 'this'];
  // A global may be named with or without `window`.
  const isNamed = object.type === 'Identifier' && !/^(window|self|globalThis)$/.test(object.name);
  return isNamed ? [key, object.name] : [key];
}
