// `top`, `location` and `import.meta.url` cannot be patched, so a replay's code hands what it reads
// from them to a hook. The hook goes by the value, so a variable of such a name does no harm.
import type { AnyNode } from 'acorn';
import { fullAncestor } from 'acorn-walk';
import MagicString from 'magic-string';
import { PLACE_HOOK, UNREACHED_HOOK } from '../../../page/runtime/schema.ts';
import { parseProgram } from '../../build/parse.ts';

export type Places = {
  /** Whether the page is shown in the player's frame, which it must not notice. */
  framed?: boolean;
  /** Whether the page is to see its recorded address. */
  hooksAddress?: boolean;
  /** The script's name, if it is to warn of reads that a replay could not hook. */
  warnsAs?: string;
};

const HOOK = ` Reflect.apply(globalThis.${PLACE_HOOK}??(v=>v),0,[`;
/** Code in a string that is run, and `location` taken under another name. */
const UNREACHED =
  /\b(eval|Function|setTimeout)\(\s*["'`][^\n]{0,200}?\blocation\s*\.\s*(href|origin|host|port)|\blocation\s*:\s*[\w$]+[^{}=]{0,100}\}\s*=\s*(window|document|self|globalThis)\b/;
/** The kinds of node that only read their children. */
const READERS =
  /^(Member|Binary|Logical|Conditional|Sequence|Array|Await|Yield|Import)Expression$|^(Return|Expression|With)Statement$|^(Property|PropertyDefinition|SpreadElement|TemplateLiteral)$/;

/** A string for code that may stand in an HTML file. */
export function scriptLiteral(text: string): string {
  return JSON.stringify(text).replaceAll('<', '\\x3c');
}

export function hookPlaces(
  code: string,
  { framed, hooksAddress, warnsAs }: Places,
): MagicString | undefined {
  if (warnsAs !== undefined && UNREACHED.test(code)) {
    const endsInComment = code.slice(code.lastIndexOf('\n') + 1).includes('//');
    const warning = `;globalThis.${UNREACHED_HOOK}?.(${scriptLiteral(warnsAs)})`;
    return new MagicString(code).append(endsInComment ? `\n${warning}` : warning);
  }
  const hooksTop = framed && /\btop\b/.test(code);
  const hooksLocation = hooksAddress && /\blocation\b|\bimport\.meta\.url/.test(code);
  if (!hooksTop && !hooksLocation) return undefined;
  const text = new MagicString(code);
  fullAncestor(parseProgram(code), (node, _state, ancestors) => {
    const isWanted = hooksLocation && (isNamed(node, 'location') || isModuleUrl(node));
    if (isWanted || (hooksTop && isTopInUse(node, ancestors))) hook(text, ancestors as AnyNode[]);
  });
  return text;
}

function isNamed(node: AnyNode, name: string): boolean {
  if (node.type !== 'MemberExpression') return node.type === 'Identifier' && node.name === name;
  const { property, computed } = node;
  return computed
    ? property.type === 'Literal' && property.value === name
    : isNamed(property, name);
}

function isModuleUrl(node: AnyNode): boolean {
  return (
    node.type === 'MemberExpression' && node.object.type === 'MetaProperty' && isNamed(node, 'url')
  );
}

/** Games read `top` of their own rectangles all the time, so only where it is compared or looked into. */
function isTopInUse(node: AnyNode, ancestors: AnyNode[]): boolean {
  if (!isNamed(node, 'top')) return false;
  const parent = ancestors.at(-2);
  if (parent?.type === 'MemberExpression') return parent.object === node;
  return parent?.type === 'BinaryExpression' && /^[!=]=/.test(parent.operator);
}

/** Wraps the last of `ancestors`, unless it is more than a value there. */
function hook(text: MagicString, ancestors: AnyNode[]): void {
  const [parent, node] = ancestors.slice(-2);
  if (!isRead(node, parent, ancestors.at(-3))) return;
  // Within `new a.location.B()` a call needs brackets, and there no line can run on into them.
  const isConstructed = ancestors.some(
    (each) => each.type === 'NewExpression' && each.callee.start === node.start,
  );
  const key = parent.type === 'Property' && parent.shorthand ? 'location:' : '';
  text.prependRight(node.start, `${key}${isConstructed ? ' (' : ''}${HOOK}`);
  text.appendLeft(node.end, isConstructed ? ']))' : '])');
  // The wrapping ends the chain that `a?.location.href` would have cut short.
  const continuesChain = parent.type === 'MemberExpression' && parent.object === node;
  if (continuesChain && !parent.optional && isOptional(node)) {
    const next = text.original.slice(node.end).search(/[.[]/) + node.end;
    text.prependRight(next, parent.computed ? '?.' : '?');
  }
}

function isRead(node: AnyNode, parent: AnyNode, grandparent: AnyNode | undefined): boolean {
  switch (parent.type) {
    case 'AssignmentExpression':
    case 'AssignmentPattern':
    case 'ForInStatement':
    case 'ForOfStatement':
      return parent.left !== node;
    case 'CallExpression':
    case 'NewExpression':
      return parent.callee !== node;
    case 'TaggedTemplateExpression':
      return parent.tag !== node;
    case 'UnaryExpression':
      return parent.operator !== 'delete' && parent.operator !== 'typeof';
    case 'VariableDeclarator':
      return parent.init === node;
    case 'ArrowFunctionExpression':
      return parent.body === node;
    case 'ChainExpression':
      return grandparent !== undefined && isRead(parent, grandparent, undefined);
    case 'ObjectPattern':
      return false;
    default:
      return READERS.test(parent.type);
  }
}

function isOptional(node: AnyNode): boolean {
  if (node.type === 'MemberExpression') return node.optional || isOptional(node.object);
  return node.type === 'CallExpression' && (node.optional || isOptional(node.callee));
}
