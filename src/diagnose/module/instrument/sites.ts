/**
 * What a hook in instrumented code stands for. `update` reads and writes, as `id = n++` does, and
 * `adjust` does so with no other use of the value, as `n++;` does. `readAll` and
 * `writeAll` take in a whole object, as a spread and `Object.assign` do.
 */
export type AccessKind =
  'read' | 'write' | 'update' | 'adjust' | 'call' | 'readAll' | 'writeAll' | 'create';

export function isAssignment(accessKind: AccessKind): boolean {
  return accessKind === 'write' || accessKind === 'update' || accessKind === 'adjust';
}

/** The methods of a Map or a Set whose first argument is a key. */
export const KEYED_METHODS = /^(get|has|set|add|delete)$/;

export type AccessSite = {
  accessKind: AccessKind;
  /** Where it is in the bundle. */
  offset: number;
  /** The field, variable or method, unless that is computed. */
  key?: string;
  /** For an object literal: where each field is given its value. */
  fields?: Map<string, number>;
  /** Whether it gives a new object its first value, in a constructor or a class field. */
  initializes?: boolean;
};

/** The lasting variables of one scope of the source, and where each is declared. */
export type ScopeLayout = { names: string[]; offsets: number[] };

export type Instrumented = { code: string; sites: AccessSite[]; layouts: ScopeLayout[] };

/** Comes before instrumented code, on its first line. `$tracer` is an `AccessLogger`. */
export const HOOKS = [
  'var $tracing = false;',
  '$tracer.connect((on) => { $tracing = on; });',
  'var $object = (o, site) => $tracing ? $tracer.object(o, site) : o;',
  'var $key = (k, site) => $tracing ? $tracer.key(k, site) : k;',
]
  .join(' ')
  .replaceAll('$', '__retick_');
