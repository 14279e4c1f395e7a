import { statSync } from 'node:fs';
import { extname } from 'node:path';
import { PREAMBLE } from '../../format/container.ts';
import { checkDmoSize } from '../../format/dmo/bits.ts';
import { hasDmoId } from '../../format/dmo/header.ts';
import { reworded } from '../../format/errors.ts';
import { printable } from '../../format/text.ts';
import { readHead, readInput, readRecording } from './read.ts';
import { beginsAsRecording } from './read-until.ts';

const FORMATS = ['dmo', 'retick', 'json'] as const;
export type FileFormat = (typeof FORMATS)[number];

export function formatByName(path: string): FileFormat | undefined {
  return FORMATS.find((format) => extname(path).toLowerCase() === `.${format}`);
}

/** The first bytes decide. Failing that the name does, so that a bad file gets its reader's error. */
export function formatOf(path: string): FileFormat | undefined {
  return formatByContent(readHead(path, PREAMBLE.length)) ?? formatByName(path);
}

function formatByContent(bytes: Uint8Array): FileFormat | undefined {
  if (hasDmoId(bytes)) return 'dmo';
  return beginsAsRecording(bytes) ? 'retick' : undefined;
}

export function readWithFormat(path: string): { bytes: Uint8Array; format?: FileFormat } {
  const format = formatOf(path);
  const stats = statSync(path);
  if (format === 'dmo') checkDmoSize(stats.size);
  // What a pipe holds is not known yet.
  const bytes = format === 'dmo' || !stats.isFile() ? readInput(path) : readRecording(path);
  return { bytes, format: formatByContent(bytes) ?? formatByName(path) };
}

/** Puts the file's name before a message about its contents. */
export function prefixFileName(path: string, error: unknown): unknown {
  return reworded(error, (message) => `${printable(path, 500)}: ${message}`);
}
