import type { AnyNode, BlockStatement, ObjectExpression } from 'acorn';
import type { AccessKind } from './sites.ts';

export type Syntax = AnyNode & { parent: Syntax };

const PATTERNS = new Set(['ObjectPattern', 'ArrayPattern', 'RestElement']);

export function isFunction(node: AnyNode): boolean {
  return /^(Arrow)?Function/.test(node.type);
}

export function isLoop(node: AnyNode): node is AnyNode & { body: AnyNode } {
  return /^(For(In|Of)?|(Do)?While)Statement$/.test(node.type);
}

export function definesCode(node: AnyNode): boolean {
  return isFunction(node) || node.type === 'ClassExpression';
}

export function contains(outer: AnyNode | undefined, inner: AnyNode): boolean {
  return outer !== undefined && outer.start <= inner.start && inner.end <= outer.end;
}

/** The assignment, update or declarator that puts a value into `target`, if any does. */
export function writerOf(target: Syntax): Syntax | undefined {
  const { parent } = target;
  const fields = parent as unknown as Record<string, unknown>;
  if (PATTERNS.has(parent.type)) return isPatternKey(target) ? undefined : writerOf(parent);
  if (parent.type === 'AssignmentPattern') {
    return fields.left === target ? writerOf(parent) : undefined;
  }
  if (parent.type === 'UpdateExpression' || fields.operator === 'delete') return parent;
  if (/^(AssignmentExpression|ForInStatement|ForOfStatement)$/.test(parent.type)) {
    return fields.left === target ? parent : undefined;
  }
  const declared = [fields.id, fields.param, ...((fields.params as unknown[]) ?? [])];
  return declared.includes(target) ? parent : undefined;
}

function isPatternKey(node: Syntax): boolean {
  const { parent } = node;
  if (parent.type !== 'ObjectPattern') return false;
  return parent.properties.some((each) => 'key' in each && each.computed && each.key === node);
}

export function accessKindOf(writer: Syntax): AccessKind {
  const compound = writer.type === 'AssignmentExpression' && writer.operator !== '=';
  if (!compound && writer.type !== 'UpdateExpression') return 'write';
  return writer.parent.type === 'ExpressionStatement' ? 'adjust' : 'update';
}

export function isHookable(writer: Syntax): boolean {
  if (writer.type === 'VariableDeclarator') return !!writer.init && !definesCode(writer.init);
  return writer.type === 'AssignmentExpression' || writer.type === 'UpdateExpression';
}

export function mayShortCircuit(node: AnyNode): boolean {
  if (node.type === 'MemberExpression') return node.optional || mayShortCircuit(node.object);
  return node.type === 'CallExpression' && (node.optional || mayShortCircuit(node.callee));
}

export function isInConstructor(node: Syntax): boolean {
  let at = node;
  while (!isFunction(at)) at = at.parent;
  return at.parent.type === 'MethodDefinition' && at.parent.kind === 'constructor';
}

/** Where a statement can be put first in a block. Before "use strict", it would undo that. */
export function headOf({ body, start }: BlockStatement): number {
  return body.findLast((statement) => 'directive' in statement)?.end ?? start + 1;
}

export function nameOf(node: AnyNode | undefined): string | undefined {
  if (node?.type === 'PrivateIdentifier') return `#${node.name}`;
  if (node?.type === 'Literal') return String(node.value);
  return node?.type === 'Identifier' ? node.name : undefined;
}

export function keyOf(member: AnyNode): string | undefined {
  return 'computed' in member && 'key' in member && !member.computed
    ? nameOf(member.key)
    : undefined;
}

export function fieldsOf({ properties }: ObjectExpression): Map<string, number> {
  return new Map(properties.map((property) => [keyOf(property) ?? '', property.start]));
}

export function inferredName({ parent }: Syntax): string | undefined {
  if (parent.type === 'VariableDeclarator') return nameOf(parent.id);
  if (parent.type === 'AssignmentExpression' || parent.type === 'AssignmentPattern') {
    return nameOf(parent.left);
  }
  return keyOf(parent);
}

export function methodsOf({ properties }: ObjectExpression): string[] {
  return properties.flatMap((each) => {
    const isMethod = each.type === 'Property' && (each.method || each.kind === 'get');
    return (isMethod && keyOf(each)) || [];
  });
}
