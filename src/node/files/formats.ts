import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { extname } from 'node:path';
import { PREAMBLE } from '../../format/container.ts';
import { checkDmoSize } from '../../format/dmo/bits.ts';
import { hasDmoId } from '../../format/dmo/header.ts';
import { reworded } from '../../format/errors.ts';
import { printable } from '../../format/text.ts';
import { readInput, withFile } from './read.ts';

const FORMATS = ['dmo', 'retick', 'json'] as const;
export type FileFormat = (typeof FORMATS)[number];

export function formatByName(path: string): FileFormat | undefined {
  return FORMATS.find((format) => extname(path).toLowerCase() === `.${format}`);
}

/** The first bytes decide. Failing that the name does, so that a bad file gets its reader's error. */
export function formatOf(path: string): FileFormat | undefined {
  const head = withFile('read', path, () => headOf(path));
  return formatByContent(head) ?? formatByName(path);
}

function formatByContent(bytes: Uint8Array): FileFormat | undefined {
  if (hasDmoId(bytes)) return 'dmo';
  return PREAMBLE.subarray(0, -1).every((byte, i) => bytes[i] === byte) ? 'retick' : undefined;
}

function headOf(path: string): Uint8Array {
  const head = new Uint8Array(PREAMBLE.length);
  // What is read from a pipe is gone.
  if (!statSync(path).isFile()) return head;
  const descriptor = openSync(path, 'r');
  try {
    readSync(descriptor, head);
  } finally {
    closeSync(descriptor);
  }
  return head;
}

export function readWithFormat(path: string): { bytes: Uint8Array; format?: FileFormat } {
  if (formatOf(path) === 'dmo') checkDmoSize(statSync(path).size);
  const bytes = readInput(path);
  return { bytes, format: formatByContent(bytes) ?? formatByName(path) };
}

/** Puts the file's name before a message about its contents. */
export function naming(path: string, error: unknown): unknown {
  return reworded(error, (message) => `${printable(path, 500)}: ${message}`);
}
