import type { Game } from '../../run/game.ts';
import type { Relink } from '../../state/restore.ts';
import { reachable } from '../heap/checkpoint.ts';
import type { Scope } from '../heap/hidden.ts';

/** An instance's functions, prototypes and `types`, by names that hold for any other instance. */
export type CodeNames = Map<unknown, string>;

/** For an instance that has just run `setup`. */
export function nameCode(roots: Scope, { types = {} }: Game): CodeNames {
  const names: CodeNames = new Map(Object.entries(types).map(([name, type]) => [type, name]));
  const sameSource = new Map<string, number>();
  for (const each of reachable(roots)) {
    if (typeof each !== 'function') continue;
    const source = Function.prototype.toString.call(each);
    const nth = (sameSource.get(source) ?? 0) + 1;
    sameSource.set(source, nth);
    names.set(each, `function ${nth} ${source}`);
    if (Object.hasOwn(each, 'prototype')) names.set(each.prototype, `prototype ${nth} ${source}`);
  }
  return names;
}

/** A closure that was made during play has no counterpart, and stays as it is. */
export function relinker(old: CodeNames, fresh: CodeNames): Relink {
  const byName = new Map(Array.from(fresh, ([code, name]) => [name, code]));
  return (kept) => (byName.get(old.get(kept) as string) as typeof kept) ?? kept;
}
