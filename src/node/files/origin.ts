// Tells apart the recordings of games that share a name because neither has chosen one.

import { createHash } from 'node:crypto';
import { realpathSync } from 'node:fs';
import { parse } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { concatBytes } from '../../format/bytes.ts';
import { chunkSize, encodeChunk, PREAMBLE, readChunks } from '../../format/container.ts';
import { isRetickError } from '../../format/errors.ts';
import { type Header, readHeader } from '../../format/header.ts';
import { withFile } from './file-errors.ts';
import { portablePath } from './paths.ts';
import { readHead } from './read.ts';

/** An optional chunk, straight after the header. */
const ORIGIN_CHUNK = 192;
const MARK_BYTES = 8;
const HEAD_BYTES = 1024 * 1024;

/** What a recording says of the game that it came from. */
export type Origin = { header: Header; mark?: Uint8Array };

/** A module with no `name` is `game`. A Lua game is called after its file, a page after its folder. */
function hasChosenName({ kind, name }: Header, gamePath: string): boolean {
  return kind === 'module' && name !== 'game' && name !== parse(gamePath).name;
}

/** A hash of the game's path from the working folder, so that the file gives no path away. */
export function markOf(gamePath: string): Uint8Array {
  const real = withFile('open the game', gamePath, () => realpathSync.native(gamePath));
  const path = portablePath(realpathSync.native('.'), real);
  const named = path.replace(/(^|\/)index\.html?$/, '');
  return createHash('sha256').update(named).digest().subarray(0, MARK_BYTES);
}

/** A new recording gets a mark only if its name may be another game's too. */
export function markFor(header: Header, gamePath: string): Uint8Array | undefined {
  return hasChosenName(header, gamePath) ? undefined : markOf(gamePath);
}

/** `bytes` is a recording, or its first piece. */
export function withMark(bytes: Uint8Array, mark: Uint8Array | undefined): Uint8Array {
  if (!mark) return bytes;
  const [header] = readChunks(bytes);
  const end = PREAMBLE.length + chunkSize(header);
  return concatBytes([
    bytes.subarray(0, end),
    encodeChunk(ORIGIN_CHUNK, mark),
    bytes.subarray(end),
  ]);
}

/** Undefined for what cannot be read as a recording. */
export function readOrigin(path: string): Origin | undefined {
  try {
    const head = readHead(path, HEAD_BYTES);
    const [, second] = readChunks(head);
    const mark = second?.kind === ORIGIN_CHUNK ? second.payload : undefined;
    return { header: readHeader(head), mark };
  } catch (error) {
    if (isRetickError(error)) return undefined;
    throw error;
  }
}

/** Whether `other` is surely of the same game. In doubt it is not, since that would delete it. */
export function isSameGame(own: Origin, other: Origin): boolean {
  if (own.header.name !== other.header.name || own.header.kind !== other.header.kind) return false;
  if (own.mark && other.mark) return Buffer.compare(own.mark, other.mark) === 0;
  if (!own.mark && !other.mark) return true;
  return isDeepStrictEqual(own.header.files, other.header.files);
}
