import { isUtf8 } from 'node:buffer';
import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, realpathSync, renameSync, rmSync, statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { dmoFromJson, dmoJsonLines } from '../format/dmo/json.ts';
import { DmoReader } from '../format/dmo/reader.ts';
import { isRetickError, RetickError } from '../format/errors.ts';
import { FileReader } from '../format/file-reader.ts';
import { errorCode, reasonOf } from './file-errors.ts';
import { type FileFormat, formatByName, naming, readWithFormat } from './file-format.ts';
import { recordingJsonLines } from './inspect/recording-json.ts';
import { lineBatches } from './line-batches.ts';
import { checkDestination } from './recording-file.ts';

export type ConvertOptions = { force?: boolean; signal?: AbortSignal };
export type Converted = { file: string; bytes: number; warnings: string[] };

/** `contents` may be made as it is written, so `warnings` is asked afterwards. */
type Conversion = { contents: Uint8Array | Iterable<string>; warnings(size: number): string[] };

/** JSON is parsed as one string, and Node's longest is a little over this. */
const MAX_JSON_BYTES = 500 * 1024 * 1024;
const JSON_LIMIT = 'JSON of more than 500 MiB cannot be converted to a .dmo file.';

const NOT_UTF8 = 'This is no demo, recording or UTF-8 text. Save the JSON as UTF-8.';
const DIRECTIONS: Record<FileFormat, string> = {
  dmo: 'a demo converts to JSON only. To make a recording of it, use record --script',
  retick: 'a recording converts to JSON only',
  json: 'the input is neither a demo nor a recording, and JSON converts to .dmo only',
};

/** A demo or a recording to JSON, or JSON to a demo. The output appears whole or not at all. */
export async function convertFile(
  input: string,
  output: string,
  options: ConvertOptions,
): Promise<Converted> {
  const { bytes, format = 'json' } = readWithFormat(input);
  checkOutput(output, format, options);
  try {
    const { contents, warnings } = conversionOf(bytes, format);
    const size = await writeWhole(output, contents, options);
    return { file: output, bytes: size, warnings: warnings(size) };
  } catch (error) {
    if (options.signal?.aborted) throw new RetickError('usage', 'Stopped. Nothing was written.');
    if (isRetickError(error) || !errorCode(error)) throw naming(input, error);
    throw new RetickError('usage', `Cannot write ${output}: ${reasonOf(error)}.`);
  }
}

function checkOutput(output: string, from: FileFormat, { force }: ConvertOptions): void {
  const to = from === 'json' ? 'dmo' : 'json';
  const named = formatByName(output) ?? to;
  if (named !== to) {
    throw new RetickError('usage', `Cannot write ${output}: ${DIRECTIONS[from]}.`);
  }
  if (existsSync(output) && !statSync(output).isFile()) {
    throw new RetickError('usage', `Cannot write ${output}: it is not an ordinary file.`);
  }
  checkDestination({ output, force });
}

function conversionOf(bytes: Uint8Array, format: FileFormat): Conversion {
  if (format === 'retick') {
    const reader = new FileReader(bytes);
    const warnings = reader.complete ? [] : ['The recording was cut short.'];
    return { contents: lineBatches(recordingJsonLines(reader)), warnings: () => warnings };
  }
  if (format === 'json') {
    if (bytes.length > MAX_JSON_BYTES) throw new RetickError('limit', JSON_LIMIT);
    if (!isUtf8(bytes)) throw new RetickError('usage', NOT_UTF8);
    const dmo = dmoFromJson(new TextDecoder().decode(bytes));
    return { contents: dmo.bytes, warnings: () => dmo.warnings };
  }
  const reader = new DmoReader(bytes);
  return {
    contents: lineBatches(dmoJsonLines(reader)),
    warnings: (size) => [
      ...reader.warnings.map((oddity) => `${oddity} The JSON does not keep that.`),
      ...(size > MAX_JSON_BYTES ? [JSON_LIMIT] : []),
    ],
  };
}

/** Returns the size. It yields between pieces, so that a signal can stop it and leave nothing. */
async function writeWhole(
  output: string,
  contents: Conversion['contents'],
  { force, signal }: ConvertOptions,
): Promise<number> {
  const path = existsSync(output) ? realpathSync(output) : output;
  const temporary = `${path}.${randomBytes(4).toString('hex')}.tmp`;
  mkdirSync(dirname(path), { recursive: true });
  try {
    await writeFile(temporary, contents, { flag: 'wx', flush: true, signal });
    checkDestination({ output, force });
    renameSync(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
  return statSync(path).size;
}
