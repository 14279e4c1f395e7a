import { type AnyNode, type CallExpression, type Class, type MemberExpression, parse } from 'acorn';
import { fullAncestor } from 'acorn-walk';
import MagicString from 'magic-string';
import { assert } from '../../../format/assert.ts';
import { Scopes, type StaticScope } from './scopes.ts';
import {
  type AccessKind,
  type AccessSite,
  type Instrumented,
  KEYED_METHODS,
  type ScopeLayout,
} from './sites.ts';
import {
  accessKindOf,
  contains,
  definesCode,
  fieldsOf,
  headOf,
  inferredName,
  isFunction,
  isHookable,
  isInConstructor,
  isLoop,
  keyOf,
  mayShortCircuit,
  methodsOf,
  nameOf,
  type Syntax,
  writerOf,
} from './syntax.ts';

const TRACER = '__retick_tracer';
const WRITES_FIRST_ARGUMENT = /^(assign|set|define(Property|Properties)|deleteProperty)$/;
const READS_ARGUMENTS = /^(Object|Reflect|Array|JSON)$/;

/**
 * Rewrites a bundle so that an `AccessLogger` can reach every lasting variable and private field, and see
 * reads and writes while it is switched on. What the code computes, and its lines, stay the same.
 */
export function instrument(code: string): Instrumented {
  const nodes: Syntax[] = [];
  const program = parse(code, { ecmaVersion: 'latest', ranges: true });
  fullAncestor(program, (node, _state, ancestors) => {
    nodes.push(Object.assign(node, { parent: ancestors.at(-2) }) as Syntax);
  });
  // The innermost: CommonJS modules lie in a function around that of the ES modules.
  const module = nodes.find((node) => 'params' in node && nameOf(node.params[0]) === '__retick');
  assert(module, 'a bundle is a function of __retick');
  return new Rewriter(code, nodes, module, new Scopes(program, module)).rewrite();
}

/** Children come before their parents in `nodes`, so each insertion goes around the earlier ones. */
class Rewriter {
  private readonly code: string;
  private readonly output: MagicString;
  private readonly nodes: Syntax[];
  private readonly module: Syntax;
  private readonly scopes: Scopes;
  private readonly sites: AccessSite[] = [];
  private readonly layouts: ScopeLayout[] = [];
  private readonly callSites = new Map<AnyNode, number>();

  constructor(code: string, nodes: Syntax[], module: Syntax, scopes: Scopes) {
    this.code = code;
    this.output = new MagicString(code);
    this.nodes = nodes;
    this.module = module;
    this.scopes = scopes;
  }

  rewrite(): Instrumented {
    const written = new Map<AnyNode, string[]>();
    for (const node of this.nodes) {
      if (node.type === 'Identifier') this.hookVariable(node, written);
      else this.hookNode(node);
      if (isLoop(node)) {
        this.wrap(node.body, `if (__retick_tracing && ${TRACER}.turn()); else `, '');
      }
      // A variable's hook goes around the whole assignment, once its parts have theirs.
      const hooked = node.type === 'VariableDeclarator' ? node.init : node;
      for (const hook of written.get(node) ?? []) this.wrap(hooked as AnyNode, `(${hook}, `, ')');
      const scope = this.scopes.byNode.get(node);
      if (scope) this.expose(scope);
      if (this.scopes.closures.has(node)) this.link(node);
    }
    return { code: this.output.toString(), sites: this.sites, layouts: this.layouts };
  }

  private hookNode(node: Syntax): void {
    if (node.type === 'MemberExpression') this.hookMember(node);
    else if (node.type === 'CallExpression') this.hookArguments(node);
    else if (node.type === 'ObjectExpression') {
      this.hook(node, 'create', { fields: fieldsOf(node) });
    } else if (node.type === 'ArrayExpression') this.hook(node, 'create');
    else if (node.type === 'NewExpression') {
      const [first] = node.arguments;
      const copies = /(Map|Set|Array)$/.test(nameOf(node.callee) ?? '');
      if (copies && first && first.type !== 'SpreadElement') this.hook(first, 'readAll');
      this.hook(node, 'create');
    } else if (node.type === 'SpreadElement') this.hook(node.argument, 'readAll');
    else if (node.type === 'ForOfStatement' || node.type === 'ForInStatement') {
      this.hook(node.right, 'readAll');
    } else if (node.type === 'BinaryExpression' && node.operator === 'in') {
      this.hook(node.right, 'readAll');
    } else if (node.type === 'VariableDeclarator' && node.init && node.id.type !== 'Identifier') {
      const keys = node.id.type === 'ObjectPattern' ? node.id.properties.map(keyOf) : [undefined];
      for (const key of keys) this.hook(node.init, key === undefined ? 'readAll' : 'read', { key });
    } else if (node.type === 'PropertyDefinition' && node.value && !definesCode(node.value)) {
      const site = this.site('write', node.start, { key: keyOf(node), initializes: true });
      this.wrap(node.value, `(__retick_object(this, ${site}), `, ')');
    } else if (node.type === 'ClassDeclaration' || node.type === 'ClassExpression') {
      this.exposePrivates(node);
    }
  }

  private hookVariable(id: Syntax & { name: string }, written: Map<AnyNode, string[]>): void {
    const binding = this.scopes.bindings.get(id);
    if (!binding || binding.fixed || !contains(binding.scope.body, id)) return;
    const writer = writerOf(id);
    const site = this.site(writer ? accessKindOf(writer) : 'read', id.start, { key: id.name });
    const hook = `__retick_tracing && ${TRACER}.object(${scopeName(binding.scope)}, ${site})`;
    if (!writer) {
      const shorthand = id.parent.type === 'Property' && id.parent.shorthand;
      this.wrap(id, `${shorthand ? `${id.name}: ` : ''}(${hook}, `, ')');
    } else if (isHookable(writer)) written.set(writer, [...(written.get(writer) ?? []), hook]);
  }

  private hookMember(node: Syntax & MemberExpression): void {
    const { object, property, computed, parent } = node;
    // Parentheses in the middle of `a?.b.c` would end its short circuit.
    if (object.type === 'Super' || (!node.optional && mayShortCircuit(object))) return;
    const writer = writerOf(node);
    const call = parent.type === 'CallExpression' && parent.callee === node && !computed;
    const key = computed && property.type !== 'Literal' ? undefined : nameOf(property);
    const initializes = writer && object.type === 'ThisExpression' && isInConstructor(node);
    const accessKind = writer ? accessKindOf(writer) : call ? 'call' : 'read';
    const site = this.site(accessKind, property.start, { key, initializes });
    this.wrap(object, '(__retick_object((', `), ${site}))`);
    if (computed) this.wrap(property, '__retick_key((', `), ${site})`);
    else if (call) this.callSites.set(parent, site);
  }

  private hookArguments(call: CallExpression): void {
    const { callee } = call;
    const site = this.callSites.get(call);
    if (site === undefined || callee.type !== 'MemberExpression') return;
    const method = nameOf(callee.property) ?? '';
    if (method === 'bind' && !callee.optional) {
      this.wrap(callee.object, `(${TRACER}.binding(`, '))');
    }
    const given = call.arguments.filter(({ type }) => type !== 'SpreadElement');
    const [first, ...others] = given;
    if (first !== call.arguments[0] || !first) return;
    if (!READS_ARGUMENTS.test(nameOf(callee.object) ?? '')) {
      if (KEYED_METHODS.test(method)) this.wrap(first, '__retick_key((', `), ${site})`);
      return;
    }
    const writes = WRITES_FIRST_ARGUMENT.test(method);
    const target = this.hook(first, writes ? 'writeAll' : 'readAll');
    for (const [index, argument] of others.entries()) {
      this.hook(argument, 'readAll');
      const namesKeys = writes && (index === 0 || method === 'assign');
      if (namesKeys && given.length === call.arguments.length) {
        this.wrap(argument, `${TRACER}.keys(`, `, ${target})`);
      }
    }
  }

  /** Declares, at the head of a scope, an object through which its variables can be got and set. */
  private expose(scope: StaticScope): void {
    const { node, body, lasting: bindings } = scope;
    for (const declaration of new Set(bindings.map((binding) => binding.declaration))) {
      if (declaration?.type !== 'VariableDeclaration' || declaration.kind !== 'const') continue;
      this.output.update(declaration.start, declaration.start + 'const'.length, 'let');
    }
    const names = bindings.map(({ id }) => id.name);
    const layout = this.layouts.push({ names, offsets: bindings.map(({ id }) => id.start) }) - 1;
    const make = node === this.module ? 'module' : 'scope';
    const parent = scopeName(this.scopes.lastingAround(node));
    const made = `${TRACER}.${make}(${layout}, ${accessor(names)}, ${parent})`;
    const declaration = `const ${scopeName(scope)} = ${made};`;
    if (body.type === 'BlockStatement') this.output.prependLeft(headOf(body), declaration);
    else if (!isFunction(node)) this.wrap(body, `{${declaration}`, '}');
    else {
      const afterArrow = this.code.lastIndexOf('=>', body.start) + 2;
      this.output.appendLeft(afterArrow, `{${declaration} return (`).appendLeft(node.end, ')}');
    }
  }

  /** Ties a closure to the variables that it keeps alive. */
  private link(node: Syntax): void {
    const scope = this.scopes.lastingAround(node);
    if (!scope) return;
    const methods = node.type === 'ObjectExpression' ? `, ${JSON.stringify(methodsOf(node))}` : '';
    const [before, after] = [`${TRACER}.link(`, `, ${scopeName(scope)}${methods})`];
    if (node.type === 'ClassDeclaration' || node.type === 'ClassExpression') {
      this.output.appendLeft(node.body.start + 1, `static {${before}this${after}}`);
    } else if (node.type === 'FunctionDeclaration') {
      if (node.parent.type !== 'BlockStatement') return;
      this.output.appendLeft(headOf(node.parent), `${before}${node.id?.name}${after};`);
    } else {
      // A function takes its name from where it stands, which wrapping would hide.
      const name = isFunction(node) && inferredName(node);
      const key = JSON.stringify(name);
      if (name) this.wrap(node, `{[${key}]: `, `}[${key}]`);
      this.wrap(node, `(${before}`, `${after})`);
    }
  }

  private exposePrivates({ body }: Class): void {
    const names = body.body.flatMap((member) =>
      member.type === 'PropertyDefinition' && member.key.type === 'PrivateIdentifier'
        ? `#${member.key.name}`
        : [],
    );
    if (names.length === 0) return;
    const fields = accessor(names.map((name) => `__retick_owner.${name}`));
    const exposed = `${JSON.stringify(names)}, (__retick_owner) => ${fields}`;
    this.output.appendLeft(body.start + 1, `static {${TRACER}.privates(this, ${exposed})}`);
  }

  private hook(value: AnyNode, accessKind: AccessKind, more?: Partial<AccessSite>): number {
    const site = this.site(accessKind, value.start, more);
    this.wrap(value, '(__retick_object((', `), ${site}))`);
    return site;
  }

  private site(accessKind: AccessKind, offset: number, more?: Partial<AccessSite>): number {
    return this.sites.push({ accessKind, offset, ...more }) - 1;
  }

  private wrap({ start, end }: AnyNode, before: string, after: string): void {
    this.output.prependRight(start, before).appendLeft(end, after);
  }
}

/** The source of an `Accessor` for these variables. */
function accessor(targets: string[]): string {
  const cases = targets.map(
    (target, index) => `case ${index}: return __retick_sets ? ${target} = __retick_to : ${target};`,
  );
  return `(__retick_index, __retick_sets, __retick_to) => { switch (__retick_index) {${cases.join('')}} }`;
}

function scopeName(scope: StaticScope | undefined): string {
  return scope ? `__retick_scope${scope.node.start}_${scope.node.end}` : 'void 0';
}
