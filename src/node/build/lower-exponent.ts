import type { AnyNode, AssignmentExpression, BinaryExpression, MemberExpression } from 'acorn';
import { full } from 'acorn-walk';
import MagicString from 'magic-string';
import { POWER_GLOBAL } from '../../portable/hooks.ts';
import type { Edited } from './edits.ts';
import { parseProgram } from './parse.ts';

type LowerOptions = {
  /** Unless given, the code is read as a module, or failing that as a script. */
  sourceType?: 'module' | 'script';
  /** The name of the code in the source map. */
  source?: string;
  /** For code that a minifier will see, which would turn `Math.pow(x, y)` into `x ** y`. */
  beforeMinifier?: boolean;
};

// It declares nothing, so it also works in a function that is sent to a worker as text.
const POWER = `(globalThis.${POWER_GLOBAL}??((a,b)=>a**b))`;
// Saves parsing the many files whose only pairs of stars are in the marks of comments.
const MAYBE_OPERATOR = /(?<![/*])\*\*(?![*/])|\*\/\*\*|\*\*\/[*/]/;

/**
 * Replaces `**` and `**=` by calls of the portable power function, since no wrapper can reach an
 * operator. Every line keeps its number. Throws a SyntaxError if the code is not JavaScript.
 */
export function lowerExponent(code: string, options: LowerOptions = {}): Edited {
  const guardsPow = options.beforeMinifier === true && /\bpow\b/.test(code);
  if (!guardsPow && !MAYBE_OPERATOR.test(code.replaceAll(POWER, ''))) {
    return { code, map: () => undefined };
  }
  const edits = new ExponentEdits(code);
  const statements: AnyNode[][] = [];
  full(parseProgram(code, options.sourceType), (node) => {
    if (node.type === 'BinaryExpression' && node.operator === '**') edits.lowerOperator(node);
    else if (node.type === 'AssignmentExpression' && node.operator === '**=') {
      edits.lowerAssignment(node);
    } else if (node.type === 'SwitchCase') statements.push(node.consequent);
    else if ('body' in node && Array.isArray(node.body)) statements.push(node.body);
    else if (guardsPow && node.type === 'MemberExpression') edits.guardPow(node);
  });
  for (const statement of statements.flat()) edits.separate(statement);
  const { text } = edits;
  if (!text.hasChanged()) return { code, map: () => undefined };
  const { source = 'source.js' } = options;
  return {
    code: text.toString(),
    map: () => text.generateMap({ source, hires: 'boundary', includeContent: true }).toString(),
  };
}

/** Inner expressions come first, so each edit goes around those before it. */
class ExponentEdits {
  readonly text: MagicString;
  private readonly code: string;
  private readonly openedAt = new Set<number>();

  constructor(code: string) {
    this.code = code;
    this.text = new MagicString(code);
  }

  lowerOperator({ left, right, start, end }: BinaryExpression): void {
    if (isBigInt(left) || isBigInt(right)) return;
    this.replace(left.end, right.start, ', ');
    this.surround(start, end, `${POWER}(`);
  }

  lowerAssignment({ left, right, start, end }: AssignmentExpression): void {
    let target = left as AnyNode;
    while (target.type === 'ParenthesizedExpression') target = target.expression;
    if (target.type !== 'MemberExpression') {
      this.replace(left.end, right.start, ` = ${POWER}(${this.sourceOf(target)}, `);
      this.text.appendLeft(end, ')');
      return;
    }
    // The object and the key are evaluated once, and the old value is read before the exponent.
    // All three stay outside the arrow functions, since they may hold `await` or `yield`.
    const { object, property, computed } = target;
    const isSuper = object.type === 'Super';
    const place = (isSuper ? 'super' : 'o') + (computed ? '[k]' : `.${this.sourceOf(property)}`);
    if (isSuper) this.replace(start, object.end, '0');
    else this.replace(start, object.start, '');
    if (computed) this.replace(object.end, property.start, ', (');
    this.replace(computed ? property.end : object.end, right.start, computed ? '))(' : ')(');
    this.surround(start, end, `((o,k,v=${place})=>e=>${place}=${POWER}(v,e))(`);
  }

  guardPow({ object, property, computed }: MemberExpression): void {
    const name = computed ? property.type === 'Literal' && property.value : this.sourceOf(property);
    if (name !== 'pow' || !/^((globalThis|window|self)\.)?Math$/.test(this.sourceOf(object))) {
      return;
    }
    this.text.prependRight(object.start, 'Object(').appendLeft(object.end, ')');
  }

  /** A line that now begins with a bracket would continue a line above that has no semicolon. */
  separate({ start }: AnyNode): void {
    if (this.openedAt.has(start)) this.text.prependRight(start, ';');
  }

  private sourceOf({ start, end }: AnyNode): string {
    return this.code.slice(start, end);
  }

  private surround(start: number, end: number, opening: string): void {
    this.text.prependRight(start, opening).appendLeft(end, ')');
    this.openedAt.add(start);
  }

  private replace(start: number, end: number, replacement: string): void {
    if (start === end) return;
    const lineEnds = this.code.slice(start, end).replace(/[^\r\n\u2028\u2029]/g, '');
    this.text.update(start, end, replacement + lineEnds);
  }
}

/** Powers of a BigInt are exact on every engine. */
function isBigInt(node: AnyNode): boolean {
  if (node.type === 'Literal') return node.bigint !== undefined;
  if (node.type !== 'CallExpression' || node.callee.type !== 'Identifier') return false;
  return node.callee.name === 'BigInt';
}
