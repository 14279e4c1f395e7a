// Engines such as Unity ship compressed files, and count on their server's Content-Encoding.
import { readdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import { brotliDecompress, gunzip } from 'node:zlib';
import type { Exchange } from '../../http/exchange.ts';
import { requestedFile } from '../../http/file-reply.ts';

const DECOMPRESSORS = { gz: promisify(gunzip), br: promisify(brotliDecompress) };
const PACKED = /\.(gz|br)$/i;
const CODE = /\.(m?js|css)\.(gz|br)$/i;
const BUILD_DATA = /\.(wasm|data|mem|pck|symbols\.json)\.(gz|br)$/i;
const MAX_BYTES = 2 ** 30;

/** `x.br` or `x.gz`, for a request for an `x` that is not there. */
export async function packedFileFor(exchange: Exchange, root: string): Promise<string | undefined> {
  const withSuffix = (suffix: string): Promise<string | undefined> =>
    requestedFile(
      { ...exchange, url: new URL(exchange.url.origin + exchange.url.pathname + suffix) },
      root,
    );
  return (await withSuffix('.br')) ?? withSuffix('.gz');
}

/** What is in the file, if that is what the page expects at this URL. */
export async function unpackBuildFile(
  file: string,
  stored: Buffer,
  url: URL,
): Promise<{ name: string; bytes: Buffer } | undefined> {
  const suffix = PACKED.exec(file)?.[1].toLowerCase() as keyof typeof DECOMPRESSORS | undefined;
  if (!suffix || (PACKED.test(url.pathname) && !(await isOfPackedBuild(file)))) return undefined;
  // A file that was saved from a browser keeps its name, but is unpacked already.
  const bytes = await DECOMPRESSORS[suffix](stored, { maxOutputLength: MAX_BYTES }).catch(
    () => stored,
  );
  return { name: file.replace(PACKED, ''), bytes };
}

/** A game whose own scripts are not packed inflates its data itself. */
async function isOfPackedBuild(file: string): Promise<boolean> {
  if (CODE.test(file)) return true;
  return BUILD_DATA.test(file) && (await readdir(dirname(file))).some((name) => CODE.test(name));
}
