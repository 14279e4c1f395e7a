import { randomUUID } from 'node:crypto';
import { appendFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { errorCode } from './file-errors.ts';
import { readRange } from './read.ts';

/** A key with its new value, or with null if it was removed. */
export type StorageChange = [key: string, value: string | null];

const ID_BYTES = 37;

/**
 * The changes that storage.json does not have yet: a line that tells this log from an earlier one,
 * and then a line for each change. Only the holder of the lock writes.
 */
export class StorageLog {
  /** How many bytes have been read or written. */
  size = 0;
  private readonly path: string;
  private id = '';

  constructor(path: string) {
    this.path = path;
  }

  /** The changes since the last call, or all of them if `size` has been set to 0. */
  readNew(): StorageChange[] {
    const id = this.readFrom(0, ID_BYTES).toString('latin1');
    if (id.length < ID_BYTES) {
      this.size = 0;
      return [];
    }
    if (id !== this.id || this.size === 0) [this.id, this.size] = [id, ID_BYTES];
    const changes: StorageChange[] = [];
    // After the last line end comes nothing, or a change that a kill has cut short.
    for (const line of this.readFrom(this.size).toString().split('\n').slice(0, -1)) {
      const change = parseChange(line);
      if (!change) break;
      changes.push(change);
      this.size += Buffer.byteLength(line) + 1;
    }
    return changes;
  }

  append(change: StorageChange): void {
    if (this.size === 0) {
      this.id = `${randomUUID()}\n`;
      writeFileSync(this.path, this.id);
      this.size = ID_BYTES;
    }
    const line = `${JSON.stringify(change)}\n`;
    if (statSync(this.path).size > this.size) truncateSync(this.path, this.size);
    appendFileSync(this.path, line);
    this.size += Buffer.byteLength(line);
  }

  remove(): void {
    rmSync(this.path, { force: true });
    this.size = 0;
  }

  private readFrom(start: number, length?: number): Buffer {
    const size = statSync(this.path, { throwIfNoEntry: false })?.size ?? 0;
    try {
      return size > start ? readRange(this.path, start, length ?? size - start) : Buffer.alloc(0);
    } catch (error) {
      if (errorCode(error) === 'ENOENT') return Buffer.alloc(0);
      throw error;
    }
  }
}

function parseChange(line: string): StorageChange | undefined {
  try {
    const [key, value] = JSON.parse(line);
    const isChange = typeof key === 'string' && (value === null || typeof value === 'string');
    return isChange ? [key, value] : undefined;
  } catch {
    return undefined;
  }
}
