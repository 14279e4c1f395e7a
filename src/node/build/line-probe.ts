import type { AnyNode, Identifier, Program } from 'acorn';
import { fullAncestor } from 'acorn-walk';
import { analyze, type Scope } from 'eslint-scope';
import MagicString from 'magic-string';
import {
  definesCode,
  headOf,
  isFunction,
  isLoop,
} from '../../diagnose/module/instrument/syntax.ts';
import { defined } from '../../format/assert.ts';
import { type SourceLocation, sameLocation } from '../../format/source-location.ts';
import { LINE_HOOK } from '../../portable/hooks.ts';
import { shownPath } from '../files/paths.ts';
import { type Position, parseProgram } from './parse.ts';

/** From a position in served code to the user's file, line and name for what stands there. */
export type OriginAt = (position: Position) => (SourceLocation & { name?: string }) | undefined;

const STATEMENT = /^(?!Block|Empty|Function|Class|Import|ExportAll).*(Statement|Declaration)$/;
const HOLDS_VALUES = /^(Array|Call|New|Conditional|Logical|Binary)Expression$/;

/** Makes one line of the user's source hand its variables to a hook, each time that it runs. */
export class LineProbe {
  /** Whether some code came from that file, and whether some came from that line. */
  hasMetFile = false;
  hasMetLine = false;
  private readonly wanted: SourceLocation;
  private readonly names: Set<string>;

  constructor({ file, line }: SourceLocation, expression: string) {
    this.wanted = { file: shownPath(file), line };
    this.names = new Set(expression.match(/[\p{ID_Start}$_][\p{ID_Continue}$]*/gu));
  }

  get file(): string {
    return this.wanted.file;
  }

  insert(code: string, originAt: OriginAt): MagicString | undefined {
    const program = parseProgram(code, undefined, true);
    const origin = (node: AnyNode): ReturnType<OriginAt> => originAt(startOf(node));
    let found: AnyNode[] | undefined;
    fullAncestor(program, (node, _state, ancestors) => {
      const rank = rankOf(node, ancestors.at(-2));
      const at = rank > 0 ? origin(node) : undefined;
      this.hasMetFile ||= at?.file === this.file;
      if (!sameLocation(at, this.wanted)) return;
      const [parent, best] = found?.slice(-2) ?? [];
      const gain = best ? rank - rankOf(best, parent) || best.start - node.start : 1;
      if (gain >= 0) found = [...ancestors];
    });
    if (!found) return undefined;
    this.hasMetLine = true;
    const getters = [...this.variablesAt(program, found, origin)].map(
      ([name, variable]) => `${JSON.stringify(name)}:()=>${variable}`,
    );
    return withCall(code, found, `globalThis.${LINE_HOOK}?.({${getters}})`);
  }

  /** A bundler renames variables, so each goes by what the source calls it in this file. */
  private variablesAt(
    program: Program,
    ancestors: AnyNode[],
    origin: (node: AnyNode) => ReturnType<OriginAt>,
  ): Map<string, string> {
    const { scopes } = analyze(program as never, {
      ecmaVersion: 2022,
      sourceType: program.sourceType,
      optimistic: true,
      fallback: 'iteration',
    });
    const node = ancestors[ancestors.length - 1];
    const isAround = ({ block }: Scope): boolean =>
      ancestors.includes(block as AnyNode) && block !== (node as object);
    const variables = new Map(this.names.has('this') ? [['this', 'this']] : []);
    for (const scope of scopes.filter(isAround).reverse()) {
      const renamed = scope.variables.flatMap(({ name, identifiers, references }) =>
        [...identifiers, ...references.map(({ identifier }) => identifier)]
          .map((identifier) => origin(identifier as Identifier))
          .flatMap((at) => (at?.file === this.file ? [[at.name ?? name, name]] : [])),
      );
      const asWritten = scope.variables.map(({ name }) => [name, name]);
      for (const [name, variable] of [...renamed, ...asWritten]) {
        if (this.names.has(name) && !variables.has(name)) variables.set(name, variable);
      }
    }
    return variables;
  }
}

function startOf({ loc }: AnyNode): Position {
  return defined(loc, 'the parser was asked for locations').start;
}

/** A statement is the best place on a line, then a function's body, and then a value in a list. */
function rankOf(node: AnyNode, parent: AnyNode | undefined): number {
  if (!parent) return 0;
  const body: unknown = Reflect.get(parent, 'body');
  if (isFunction(parent) && body === node) return 2;
  if (STATEMENT.test(node.type)) {
    const isPart = /^(Export|Labeled)/.test(parent.type) || (isLoop(parent) && body !== node);
    const declared = Reflect.get(node, 'declaration');
    const declaresOnly =
      /^Export/.test(node.type) && (!declared || /^(Function|Class)/.test(declared.type));
    return isPart || declaresOnly || 'directive' in node ? 0 : 3;
  }
  if (!/Expression$|^Identifier$|Literal$/.test(node.type) || definesCode(node)) return 0;
  if (parent.type === 'Property') return parent.value === node && !parent.shorthand ? 1 : 0;
  return HOLDS_VALUES.test(parent.type) && Reflect.get(parent, 'callee') !== node ? 1 : 0;
}

function withCall(code: string, ancestors: AnyNode[], call: string): MagicString {
  const text = new MagicString(code);
  const [parent, node] = ancestors.slice(-2);
  if (node.type === 'BlockStatement') return text.appendLeft(headOf(node), `;${call};`);
  const surround = (before: string, after: string): MagicString =>
    text.prependRight(node.start, before).appendLeft(node.end, after);
  if (!STATEMENT.test(node.type)) return surround(`(${call},`, ')');
  const isListed = /^(Program|BlockStatement|StaticBlock|SwitchCase)$/.test(parent.type);
  return isListed ? surround(`${call};`, '') : surround(`{${call};`, '}');
}
