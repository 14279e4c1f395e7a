import { show } from '../../../format/text.ts';
import type { Game } from '../../../run/game.ts';
import { sourceOf } from '../../../state/code.ts';
import { isFrozenLeaf } from '../../../state/copier.ts';
import { BY_REFERENCE, familyOf } from '../../../state/kinds.ts';
import type { Relink } from '../../../state/restore.ts';
import { reachable } from '../heap/checkpoint.ts';
import type { Scope } from '../heap/hidden.ts';

/** What a snapshot keeps by reference, such as functions, by names that hold for any instance. */
export type CodeNames = Map<unknown, string>;

/** For an instance that has just run `setup`. */
export function nameCode(roots: Scope, { types = {} }: Game): CodeNames {
  const names: CodeNames = new Map(Object.entries(types).map(([name, type]) => [type, name]));
  const counts = new Map<string, number>();
  const name = (kept: unknown, text: string): void => {
    if (names.has(kept)) return;
    counts.set(text, (counts.get(text) ?? 0) + 1);
    names.set(kept, `${counts.get(text)} ${text}`);
  };
  const onContents = ({ values }: { values: unknown[] }): void => {
    for (const value of values) if (typeof value === 'symbol') name(value, String(value));
  };
  for (const each of reachable(roots, { onContents })) {
    if (BY_REFERENCE in each) name(each, 'ctx');
    if (typeof each === 'object' && Object.isFrozen(each)) {
      if (isFrozenLeaf(each, familyOf(each, types))) name(each, `constant ${show(each)}`);
    }
    if (typeof each !== 'function') continue;
    const source = sourceOf(each);
    name(each, `function ${source}`);
    if (Object.hasOwn(each, 'prototype')) name(each.prototype, `prototype ${source}`);
  }
  return names;
}

/** A closure that was made during play has no counterpart, and stays as it is. */
export function relinker(old: CodeNames, fresh: CodeNames): Relink {
  const byName = new Map(Array.from(fresh, ([code, name]) => [name, code]));
  return (kept) => (byName.get(old.get(kept) as string) as typeof kept) ?? kept;
}
