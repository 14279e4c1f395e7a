// Engines such as Unity ship compressed files, and count on their server's Content-Encoding.
import { promisify } from 'node:util';
import { brotliDecompress, gunzip } from 'node:zlib';
import type { Exchange } from '../../http/exchange.ts';
import { requestedFile } from '../../http/file-reply.ts';

const DECOMPRESSORS = { gz: promisify(gunzip), br: promisify(brotliDecompress) };
const PACKED = /\.(gz|br)$/i;
/** A game that asks for any other, such as `level.json.gz`, inflates it itself. */
const BUILD_FILE = /\.(m?js|css|wasm|data|mem|pck|symbols\.json)\.(gz|br)$/i;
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
  if (!suffix || (PACKED.test(url.pathname) && !BUILD_FILE.test(file))) return undefined;
  // A file that was saved from a browser keeps its name, but is unpacked already.
  const bytes = await DECOMPRESSORS[suffix](stored, { maxOutputLength: MAX_BYTES }).catch(
    () => stored,
  );
  return { name: file.replace(PACKED, ''), bytes };
}
