import type { AnyNode, Identifier, Program } from 'acorn';
import { analyze, type Scope, type Variable } from 'eslint-scope';
import { contains, definesCode, type Syntax } from './syntax.ts';

type Binding = {
  id: Identifier;
  scope: StaticScope;
  /** The statement that declares it, if that is `var`, `let` or `const`. */
  declaration?: Syntax;
  /** Whether it has the same value in every run: a function or a literal, never assigned again. */
  fixed: boolean;
};

export type StaticScope = {
  node: Syntax;
  /** The code that can see a declaration put at its head. */
  body: Syntax;
  /** The variables that can outlive a call, and so carry something from one tick to another. */
  lasting: Binding[];
};

// A callback of one of these ends with the call, so what it captures does not last.
const CALLS_BACK_AT_ONCE =
  /^(map|flatMap|filter|forEach|some|every|reduce(Right)?|find(Last)?(Index)?|sort|toSorted|from)$/;

/** eslint-scope gives back the very nodes that it was given, though under ESTree's types. */
const syntaxOf = (node: object): Syntax => node as Syntax;

/** The variables that outlive the call that made them, and the code that uses them. */
export class Scopes {
  readonly byNode = new Map<AnyNode, StaticScope>();
  /** For each use of a lasting variable's name. */
  readonly bindings = new Map<AnyNode, Binding>();
  /** The functions, classes and object literals that keep lasting variables alive. */
  readonly closures = new Set<AnyNode>();
  private readonly module: Syntax;

  /** `module` is the function whose body holds the game's ES modules. */
  constructor(program: Program, module: Syntax) {
    this.module = module;
    const { scopes } = analyze(program as never, {
      ecmaVersion: 2022,
      // A name means its variable, even where `eval` or `with` could make it mean another.
      optimistic: true,
      fallback: (node) => Object.keys(node).filter((key) => key !== 'parent'),
    });
    for (const scope of scopes) this.addScope(scope);
  }

  /** The innermost scope around `node` that has lasting variables, but for the module's own. */
  lastingAround(node: Syntax): StaticScope | undefined {
    for (let at = node.parent; at && at !== this.module; at = at.parent) {
      const scope = this.byNode.get(at);
      if (scope && contains(scope.body, node)) return scope;
    }
    return undefined;
  }

  /**
   * Other kinds of scope, such as a `switch`, have no place for a declaration, and are not traced.
   */
  private addScope({ type, block, variables }: Scope): void {
    if (!['function', 'catch', 'for', 'block'].includes(type)) return;
    const node = syntaxOf(block);
    const body = type === 'block' ? node : Reflect.get(node, 'body');
    const scope: StaticScope = { node, body, lasting: [] };
    for (const variable of variables) this.addVariable(variable, scope);
    if (scope.lasting.length > 0 || node === this.module) this.byNode.set(node, scope);
  }

  private addVariable(variable: Variable, scope: StaticScope): void {
    const { name, defs, references } = variable;
    if (defs.length === 0 || name.startsWith('__retick')) return;
    if (scope.node !== this.module) {
      const closures = references.flatMap(({ from }) => closuresBetween(from, variable.scope));
      if (closures.length === 0) return;
      for (const closure of closures) this.closures.add(holderOf(closure));
    }
    const [{ name: id, parent }] = defs;
    const declaration = parent ? syntaxOf(parent) : undefined;
    const binding = { id: id as Identifier, scope, declaration, fixed: isFixed(variable) };
    scope.lasting.push(binding);
    for (const { identifier } of references) this.bindings.set(syntaxOf(identifier), binding);
  }
}

function isFixed({ defs: [definition, ...others], references }: Variable): boolean {
  const isAssigned = references.some(
    (each) => each.isWrite() && each.identifier !== definition.name,
  );
  if (isAssigned || others.length > 0) return false;
  if (definition.type === 'FunctionName' || definition.type === 'ClassName') return true;
  const node = syntaxOf(definition.node);
  const init = node.type === 'VariableDeclarator' && node.init;
  return Boolean(init && (definesCode(init) || init.type === 'Literal'));
}

/** The functions and class fields that hold a use of a variable, and may outlive its scope. */
function closuresBetween(use: Scope, declared: Scope): Syntax[] {
  const closures: Syntax[] = [];
  for (let at: Scope | null = use; at && at !== declared; at = at.upper) {
    const node = syntaxOf(at.block);
    if (at.type === 'class-field-initializer') closures.push(node.parent);
    else if (at.type === 'function' && !endsWithCall(node)) closures.push(node);
  }
  return closures;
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
