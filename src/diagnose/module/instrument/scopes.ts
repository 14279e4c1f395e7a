import type { AnyNode, Identifier } from 'acorn';

export type Syntax = AnyNode & { parent: Syntax };

type Binding = {
  id: Identifier;
  scope: StaticScope;
  /** The statement that declares it, if that is `var`, `let` or `const`. */
  declaration?: Syntax;
  /** Whether it has the same value in every run: a function or a literal, never assigned again. */
  fixed: boolean;
  /** Whether it can outlive a call, and so carry something from one tick to another. */
  lasting: boolean;
};

export type StaticScope = {
  node: Syntax;
  /** The code that can see a declaration put at its head. Without one, the scope is not traced. */
  body: Syntax | undefined;
  bindings: Map<string, Binding>;
};

/** `writer` is the assignment, update or declarator, if the name is written there. */
type Reference = { binding: Binding; writer?: Syntax };

const PATTERNS = new Set(['ObjectPattern', 'ArrayPattern', 'RestElement']);
// A callback of one of these ends with the call, so what it captures does not last.
const CALLS_BACK_AT_ONCE =
  /^(map|flatMap|filter|forEach|some|every|reduce(Right)?|find(Last)?(Index)?|sort|toSorted|from)$/;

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

/** The assignment, declarator, function or the like that puts a value into `target`, if any does. */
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

/** Which name means which variable, and which variables outlive the call that made them. */
export class Scopes {
  readonly byNode = new Map<AnyNode, StaticScope>();
  readonly references = new Map<AnyNode, Reference>();
  /** The functions, classes and object literals that keep lasting variables alive. */
  readonly closures = new Set<AnyNode>();
  private readonly module: Syntax;

  /** `module` is the function whose body holds the game's ES modules. */
  constructor(nodes: readonly Syntax[], module: Syntax) {
    this.module = module;
    const names = nodes.filter((node) => node.type === 'Identifier');
    for (const name of names) this.declare(name as Identifier & Syntax);
    for (const name of names) this.resolve(name as Identifier & Syntax);
  }

  /** The innermost scope around `node` that has lasting variables, but for the module's own. */
  lastingAround(node: Syntax): StaticScope | undefined {
    for (let at = node.parent; at && at !== this.module; at = at.parent) {
      const scope = this.byNode.get(at);
      if (scope && contains(scope.body, node) && lastingIn(scope).length > 0) return scope;
    }
    return undefined;
  }

  private declare(id: Identifier & Syntax): void {
    const writer = writerOf(id);
    if (!writer || id.name.startsWith('__retick')) return;
    const add = (node: Syntax, fixed: boolean, declaration?: Syntax): void => {
      const scope = this.scopeAt(node);
      const known = scope.bindings.get(id.name);
      if (known) known.fixed = false;
      else {
        const lasting = node === this.module;
        scope.bindings.set(id.name, { id, scope, declaration, fixed, lasting });
      }
    };
    if (writer.type === 'VariableDeclarator') {
      const { init, parent } = writer;
      const hoisted = parent.type === 'VariableDeclaration' && parent.kind === 'var';
      const fixed = Boolean(init && (definesCode(init) || init.type === 'Literal'));
      add(enclosingScope(parent, hoisted), fixed, parent);
    } else if ('id' in writer && writer.id === id) {
      // The name of a function or class expression is a constant that only its own body sees.
      add(writer.type.endsWith('Declaration') ? enclosingScope(writer, false) : id, true);
    } else if (isFunction(writer) || writer.type === 'CatchClause') add(writer, false);
  }

  private resolve(id: Identifier & Syntax): void {
    const crossed: Syntax[] = [];
    for (let at = id.parent; at; at = at.parent) {
      const ownName = /^(Function|Class)Expression$/.test(at.type) && Reflect.get(at, 'id');
      const binding =
        this.byNode.get(at)?.bindings.get(id.name) ??
        this.byNode.get(ownName)?.bindings.get(id.name);
      if (binding) {
        this.refer(id, binding, crossed);
        return;
      }
      if (at.type === 'PropertyDefinition' || (isFunction(at) && !endsWithCall(at))) {
        crossed.push(at);
      }
    }
  }

  private refer(id: Syntax, binding: Binding, crossed: Syntax[]): void {
    const writer = writerOf(id);
    if (writer && binding.id !== id) binding.fixed = false;
    this.references.set(id, { binding, writer });
    if (crossed.length === 0 || !binding.scope.body || binding.scope.node === this.module) return;
    binding.lasting = true;
    for (const closure of crossed) this.closures.add(holderOf(closure));
  }

  private scopeAt(node: Syntax): StaticScope {
    let scope = this.byNode.get(node);
    if (!scope) {
      const hasBody = isFunction(node) || node.type === 'CatchClause' || isLoop(node);
      const block = node.type === 'BlockStatement' ? node : undefined;
      scope = { node, body: hasBody ? Reflect.get(node, 'body') : block, bindings: new Map() };
      this.byNode.set(node, scope);
    }
    return scope;
  }
}

export function lastingIn({ bindings }: StaticScope): Binding[] {
  return [...bindings.values()].filter(({ lasting }) => lasting);
}

function enclosingScope(declaration: Syntax, hoisted: boolean): Syntax {
  for (let at = declaration.parent; ; at = at.parent) {
    if (isFunction(at) || at.type === 'StaticBlock') return at;
    if (hoisted) continue;
    if (isLoop(at) || at.type === 'SwitchStatement') return at;
    if (at.type === 'BlockStatement' && !isFunction(at.parent)) return at;
  }
}

function endsWithCall({ parent }: Syntax): boolean {
  if (parent.type !== 'CallExpression' || parent.callee.type !== 'MemberExpression') return false;
  const { property, computed } = parent.callee;
  return !computed && property.type === 'Identifier' && CALLS_BACK_AT_ONCE.test(property.name);
}

/** A method is no expression that could be wrapped, so its class or its object stands for it. */
function holderOf(closure: Syntax): Syntax {
  const { parent } = closure;
  if (closure.type === 'PropertyDefinition') return parent.parent;
  if (parent.type === 'MethodDefinition') return parent.parent.parent;
  const isMethod = parent.type === 'Property' && (parent.method || parent.kind !== 'init');
  return isMethod ? parent.parent : closure;
}
