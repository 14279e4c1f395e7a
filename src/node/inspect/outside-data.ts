import type { Entry } from '../../format/entries.ts';
import { show } from '../../format/text.ts';
import { baseKind } from '../../journal/outcome.ts';
import { MAX_LISTED } from './list-limit.ts';

/** All the answers of one kind and name. */
export type Outside = {
  kind: string;
  name: string;
  count: number;
  /** How many of them were errors. */
  failed: number;
  firstTick: number;
  /** The size of the largest that was text or binary. */
  bytes?: number;
  /** The beginning of the first that had a value. */
  sample?: string;
};

/** Sums up the answers that a recording holds, whatever their kinds are. */
export class OutsideData {
  /** Answers that came once the list was full. */
  unlisted = 0;
  private readonly rows = new Map<string, { row: Outside; lastText?: string }>();

  add({ kind: fullKind, name, value }: Entry, tick: number): void {
    const kind = baseKind(fullKind);
    const key = `${kind.length}:${kind}${name}`;
    let known = this.rows.get(key);
    if (!known && this.rows.size < MAX_LISTED) {
      known = { row: { kind, name, count: 0, failed: 0, firstTick: tick } };
      this.rows.set(key, known);
    }
    if (!known) {
      this.unlisted++;
      return;
    }
    const { row } = known;
    row.count++;
    if (kind !== fullKind) row.failed++;
    else if (value !== undefined) {
      row.sample ??= show(value, 60);
      // A file can repeat a long text at no cost, so a repeat is not measured again.
      const bytes = value === known.lastText ? undefined : sizeOf(value);
      if (bytes !== undefined) row.bytes = Math.max(row.bytes ?? 0, bytes);
      if (typeof value === 'string') known.lastText = value;
    }
  }

  /** By kind, and within a kind in order of first use. */
  list(): Outside[] {
    const rows = Array.from(this.rows.values(), ({ row }) => row);
    return rows.sort((a, b) => Number(a.kind > b.kind) - Number(a.kind < b.kind));
  }
}

function sizeOf(value: unknown): number | undefined {
  if (typeof value === 'string') return Buffer.byteLength(value);
  return ArrayBuffer.isView(value) || value instanceof ArrayBuffer ? value.byteLength : undefined;
}
