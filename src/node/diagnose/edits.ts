import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { diffArrays } from 'diff';
import type { Overlay } from '../build/overlay.ts';
import { readText } from '../files/read.ts';

/** Lines of the older build that the present one has otherwise, from its line `at`, counted from 0. */
export type Edit = { file: string; at: number; removed: string[]; added: string[] };

type Sources = { root: string; files: string[] };

const TEXT = /\.([cm]?[jt]sx?|json|lua|html?|css|vue|svelte|txt|csv|glsl)$/i;
const MAX_EDIT_LENGTH = 20_000;

/** The edits that lead from one build's files to another's. */
export class Edits {
  readonly all: Edit[] = [];
  private readonly present = new Map<string, string[]>();

  constructor(older: Sources, present: Sources) {
    // The entry may have been copied under another name.
    const gone = older.files.filter((name) => !present.files.includes(name));
    const added = present.files.filter((name) => !older.files.includes(name));
    for (const name of present.files.filter((each) => TEXT.test(each))) {
      const isRenamed = gone.length === 1 && added.length === 1 && name === added[0];
      const paths = [join(older.root, isRenamed ? gone[0] : name), join(present.root, name)];
      if (paths.every(existsSync)) {
        this.add(realpathSync.native(paths[1]), linesOf(paths[0]), linesOf(paths[1]));
      }
    }
  }

  /** The present build's files, with these edits undone. */
  undoing(edits: readonly Edit[]): Overlay {
    const files = new Map(edits.map(({ file }) => [file, [...(this.present.get(file) ?? [])]]));
    for (const { file, at, removed, added } of edits.toReversed()) {
      files.get(file)?.splice(at, added.length, ...removed);
    }
    return Object.fromEntries(Array.from(files, ([file, lines]) => [file, lines.join('\n')]));
  }

  private add(file: string, before: string[], after: string[]): void {
    const edits: Edit[] = [];
    let at = 0;
    let open: Edit | undefined;
    const parts = diffArrays(before, after, {
      maxEditLength: MAX_EDIT_LENGTH,
      comparator: (a, b) => a.trim() === b.trim(),
    });
    for (const { value, added, removed } of parts ?? []) {
      if (!added && !removed) open = undefined;
      else {
        open ??= { file, at, removed: [], added: [] };
        if (edits.at(-1) !== open) edits.push(open);
        open[added ? 'added' : 'removed'] = value;
      }
      if (!removed) at += value.length;
    }
    this.present.set(file, after);
    this.all.push(...edits);
  }
}

/** Neighbouring lines may have been edited for different reasons. */
export function lineByLine({ file, at, removed, added }: Edit): Edit[] {
  return Array.from({ length: Math.max(removed.length, added.length) }, (_, index) => ({
    file,
    at: at + Math.min(index, added.length),
    removed: removed.slice(index, index + 1),
    added: added.slice(index, index + 1),
  }));
}

function linesOf(path: string): string[] {
  return readText(path).split(/\r?\n/);
}
