import { createReadStream, existsSync, statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { dmoFromJson, dmoJsonLines } from '../../format/dmo/json.ts';
import { DmoReader } from '../../format/dmo/reader.ts';
import { isRetickError, RetickError } from '../../format/errors.ts';
import { RecordingReader } from '../../format/recording-reader.ts';
import { nothingWritten, writeWhole } from '../files/atomic-write.ts';
import { checkDestination } from '../files/destination.ts';
import { errorCode, fileError, reasonOf } from '../files/file-errors.ts';
import {
  type FileFormat,
  formatByName,
  formatOf,
  prefixFileName,
  readWithFormat,
} from '../files/formats.ts';
import { lineBatches } from '../files/line-batches.ts';
import { scriptFlags, scriptLines } from './input-script.ts';
import { recordingJsonLines } from './recording-json.ts';

type ConvertOptions = { force?: boolean; signal?: AbortSignal };
/** `recordFlags` is there for a script: with them, `record --script` gives the same run. */
type Converted = {
  file: string;
  bytes: number;
  warnings: string[];
  recordFlags?: Record<string, string>;
};

type Input =
  | { format: 'dmo' | 'retick'; bytes: Uint8Array }
  | { format: 'json'; blocks(): AsyncIterable<Uint8Array> | Iterable<Uint8Array> };

/** `contents` may be made as it is written, so `warnings` is asked afterwards. */
type Conversion = { contents: Uint8Array | Iterable<string>; warnings(): string[] } & Pick<
  Converted,
  'recordFlags'
>;

const SCRIPT_NAME = /\.jsonl$/i;
const NOT_UTF8 = 'This is no demo, recording or UTF-8 text. Save the JSON as UTF-8.';
const DIRECTIONS: Record<FileFormat, string> = {
  dmo: 'a demo converts to JSON only. To make a recording of it, use record --script',
  retick: 'a recording converts to JSON, or to a .jsonl script of its input',
  json: 'the input is neither a demo nor a recording, and JSON converts to .dmo only',
};

/** A demo or a recording to JSON, or JSON to a demo. The output appears whole or not at all. */
export async function convertFile(
  input: string,
  output: string,
  options: ConvertOptions,
): Promise<Converted> {
  const opened = open(input, options);
  checkOutput(output, opened.format);
  checkDestination({ output, force: options.force }, [input]);
  try {
    const { contents, warnings, recordFlags } = await conversionOf(
      opened,
      SCRIPT_NAME.test(output),
    );
    // It yields between pieces, so that a signal can stop it and leave nothing.
    const write = (path: string): Promise<void> =>
      writeFile(path, contents, { flag: 'wx', flush: true, signal: options.signal });
    return {
      file: output,
      bytes: await writeWhole(output, options.force, write),
      warnings: warnings(),
      recordFlags,
    };
  } catch (error) {
    if (options.signal?.aborted) throw nothingWritten();
    if (isRetickError(error) || !errorCode(error)) throw prefixFileName(input, error);
    throw fileError('write', output, error);
  }
}

/** A demo's JSON may take gigabytes, so it is read in blocks, unless it comes through a pipe. */
function open(path: string, { signal }: ConvertOptions): Input {
  if ((formatOf(path) ?? 'json') === 'json' && statSync(path).isFile()) {
    return { format: 'json', blocks: () => createReadStream(path, { signal }) };
  }
  const { bytes, format = 'json' } = readWithFormat(path);
  return format === 'json' ? { format, blocks: () => [bytes] } : { format, bytes };
}

function checkOutput(output: string, from: FileFormat): void {
  const to = from === 'json' ? 'dmo' : 'json';
  const isScript = from === 'retick' && SCRIPT_NAME.test(output);
  if (extname(output) !== '' && formatByName(output) !== to && !isScript) {
    const message = `Cannot write ${output}: ${DIRECTIONS[from]}. Name a .${to} file.`;
    throw new RetickError('file', message, { path: output });
  }
  if (existsSync(output) && !statSync(output).isFile()) {
    throw new RetickError('file', `Cannot write ${output}: it is not an ordinary file.`, {
      path: output,
    });
  }
}

async function conversionOf(input: Input, asScript: boolean): Promise<Conversion> {
  if (input.format === 'json') {
    const dmo = await dmoFromJson(decoded(input.blocks()));
    return { contents: dmo.bytes, warnings: () => dmo.warnings };
  }
  if (input.format === 'retick') {
    const reader = new RecordingReader(input.bytes);
    const found = new Set(reader.complete ? [] : ['The recording was cut short.']);
    const warnings = (): string[] => [...found];
    if (!asScript) return { contents: lineBatches(recordingJsonLines(reader)), warnings };
    if (reader.header.kind === 'page') {
      const message =
        'A script is for module and Lua games. "retick inspect --timeline" lists a page\'s input.';
      throw new RetickError('unsupported', message, { feature: '.jsonl' });
    }
    if (reader.start) {
      found.add(
        `The recording starts from a snapshot at tick ${reader.firstTick}, which a script cannot hold.`,
      );
    }
    return {
      contents: lineBatches(scriptLines(reader, found)),
      warnings,
      recordFlags: scriptFlags(reader),
    };
  }
  const reader = new DmoReader(input.bytes);
  return {
    contents: lineBatches(dmoJsonLines(reader)),
    warnings: () => reader.warnings.map((oddity) => `${oddity} The JSON does not keep that.`),
  };
}

async function* decoded(
  blocks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
): AsyncGenerator<string, void> {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  try {
    for await (const block of blocks) yield decoder.decode(block, { stream: true });
    yield decoder.decode();
  } catch (error) {
    throw new RetickError('syntax', error instanceof TypeError ? NOT_UTF8 : `${reasonOf(error)}.`);
  }
}
