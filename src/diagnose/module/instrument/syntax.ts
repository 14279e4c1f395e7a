import type { AnyNode, BlockStatement, ObjectExpression } from 'acorn';
import { definesCode, isFunction, type Syntax } from './scopes.ts';
import type { AccessKind } from './sites.ts';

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
