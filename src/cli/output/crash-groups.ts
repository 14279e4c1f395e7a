import { formatLocation } from '../../format/source-location.ts';
import { printable } from '../../format/text.ts';
import { printablePath } from '../../node/files/paths.ts';
import type { FileVerdict } from '../../node/verify/batch.ts';
import { crashKey } from '../../run/crash-key.ts';
import { count } from './print.ts';

type Group = { files: Set<string>; shortest: FileVerdict };

const MAX_SHOWN = 50;

/** A batch's crashes by their line and message. */
export class CrashGroups {
  private readonly groups = new Map<string, Group>();

  add(verdict: FileVerdict): void {
    const key = crashKey(verdict);
    const group = this.groups.get(key) ?? { files: new Set(), shortest: verdict };
    group.files.add(verdict.file);
    if (verdict.ticks < group.shortest.ticks) group.shortest = verdict;
    this.groups.set(key, group);
  }

  /** The most frequent first. */
  lines(): string[] {
    const groups = [...this.groups.values()].sort((a, b) => b.files.size - a.files.size);
    if (groups.length === 0) return [];
    const lines = groups.slice(0, MAX_SHOWN).flatMap(describeGroup);
    const more = groups.length - MAX_SHOWN;
    return [
      `${count(groups.length, 'kind')} of crash:`,
      ...lines,
      ...(more > 0 ? [`  and ${more} more`] : []),
    ];
  }
}

function describeGroup({ files, shortest }: Group): string[] {
  const { file, at, message = '', ticks } = shortest;
  const where = at ? ` at ${formatLocation(at)}` : '';
  const thrown = printable(message.replace(/^.*? when recorded: /, ''), 300);
  return [
    `  ${count(files.size, 'file')}${where}: ${thrown}`,
    `    shortest: ${printablePath(file)}, ${count(ticks, 'tick')}`,
  ];
}
