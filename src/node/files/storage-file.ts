import { isUtf8 } from 'node:buffer';
import { mkdirSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout } from 'node:timers';
import { isPlainObject } from '../../format/values.ts';
import { writeAtomically } from './atomic-write.ts';
import { withLock } from './lock.ts';
import { type StorageChange, StorageLog } from './storage-log.ts';

/** Up to this size, the whole file is read for each call and written for each change. */
const SMALL_BYTES = 8 * 1024;
const MERGE_MS = 1000;

/** The files that have changes in their logs. */
const behind = new Set<StorageFile>();
let mergeTimer: NodeJS.Timeout | undefined;

/** Brings every storage.json that this process uses up to date. */
export function mergeStorageLogs(): void {
  clearTimeout(mergeTimer);
  mergeTimer = undefined;
  process.off('exit', mergeStorageLogs);
  for (const file of behind) {
    try {
      file.merge();
    } catch {
      // The log still has the changes, and the next run reads it.
    }
  }
  behind.clear();
}

function mergeSoon(file: StorageFile): void {
  behind.add(file);
  if (mergeTimer) return;
  mergeTimer = setTimeout(mergeStorageLogs, MERGE_MS).unref();
  process.on('exit', mergeStorageLogs);
}

/**
 * A storage.json that several processes may share. Each change is on disk when `change` returns. A
 * large file gets its changes by way of a log, and is rewritten once that is as large as itself,
 * so that many keys cost linear time.
 */
export class StorageFile {
  private readonly path: string;
  private readonly log: StorageLog;
  private values = new Map<string, string>();
  private size = 0;
  /** Of the file that `values` started from. */
  private stamp: string | undefined;

  constructor(path: string) {
    this.path = path;
    this.log = new StorageLog(`${path}.log`);
  }

  /** What is stored now, whichever process stored it. */
  read(): ReadonlyMap<string, string> {
    // Another process may merge the log between the two reads.
    do this.catchUp();
    while (this.size > SMALL_BYTES && this.stamp !== this.presentStamp());
    if (this.log.size > 0) mergeSoon(this);
    return this.values;
  }

  change(change: StorageChange): void {
    mkdirSync(dirname(this.path), { recursive: true });
    this.locked(() => {
      const [key, value] = change;
      if (this.size > 0 && (this.values.get(key) ?? null) === value) return;
      this.apply(change);
      const logged = this.log.size + (value?.length ?? 0);
      if (this.size <= SMALL_BYTES || logged >= this.size) this.rewrite();
      else this.log.append(change);
    });
    if (this.log.size > 0) mergeSoon(this);
  }

  merge(): void {
    this.locked(() => {
      if (this.log.size > 0) this.rewrite();
    });
  }

  private locked(write: () => void): void {
    withLock(`${this.path}.lock`, () => {
      this.catchUp();
      // Should the write fail, `values` is ahead of the disk and must be read again.
      const { stamp } = this;
      this.stamp = undefined;
      write();
      this.stamp ??= stamp;
    });
  }

  private catchUp(): void {
    const stamp = this.presentStamp();
    // A small file may be written twice within one step of the disk's clock.
    if (stamp !== this.stamp || this.size <= SMALL_BYTES) {
      const bytes = stamp === '' ? Buffer.alloc(0) : readFileSync(this.path);
      this.values = parseStorage(bytes);
      [this.stamp, this.size, this.log.size] = [stamp, bytes.length, 0];
    }
    // Whoever deletes or empties the file wants to start afresh.
    if (this.size > 0) for (const change of this.log.readNew()) this.apply(change);
  }

  private apply([key, value]: StorageChange): void {
    if (value === null) this.values.delete(key);
    else this.values.set(key, value);
  }

  private rewrite(): void {
    const text = `${JSON.stringify(Object.fromEntries(this.values), null, 2)}\n`;
    // A game may save in every tick.
    writeAtomically(this.path, text, { flush: false });
    this.log.remove();
    [this.stamp, this.size] = [this.presentStamp(), Buffer.byteLength(text)];
  }

  /** Empty if there is no file. */
  private presentStamp(): string {
    const stats = statSync(this.path, { bigint: true, throwIfNoEntry: false });
    return stats ? [stats.ino, stats.size, stats.mtimeNs, stats.ctimeNs].join() : '';
  }
}

function parseStorage(bytes: Buffer): Map<string, string> {
  if (!isUtf8(bytes)) throw new Error('storage.json is not UTF-8 text. Save it as UTF-8.');
  try {
    const stored = JSON.parse(new TextDecoder().decode(bytes).trim() || '{}');
    const isText = (value: unknown): boolean => typeof value === 'string';
    if (isPlainObject(stored) && Object.values(stored).every(isText)) {
      return new Map(Object.entries(stored as Record<string, string>));
    }
  } catch {
    // The message below covers this too.
  }
  throw new Error('storage.json must be a JSON object whose values are strings.');
}
