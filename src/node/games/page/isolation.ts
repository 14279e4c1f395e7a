// A build with threads needs SharedArrayBuffer, which only a cross-origin isolated page has.
import { readdir, readFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { Exchange } from '../../http/exchange.ts';
import { unpackBuildFile } from './packed-files.ts';

/** Code that only tries whether it may share memory asks for next to none. */
const NEEDS_ISOLATION =
  /new SharedArrayBuffer\((?![01]\))|WebAssembly\.Memory\(\s*\{(?![^{}]*maximum["']?\s*:\s*[01]\s*[,}])[^{}]*\bshared["']?\s*:\s*(true|!0)|Cross-Origin-Embedder-Policy/;
const SCRIPT = /\.m?js(\.gz|\.br)?$/;

/** Looks in the page, and in the scripts that it names from its folder and those just below. */
export async function needsIsolation(entry: string): Promise<boolean> {
  const html = await readFile(entry, 'latin1');
  if (NEEDS_ISOLATION.test(html)) return true;
  for (const file of await filesIn(dirname(entry), 1)) {
    if (!SCRIPT.test(file) || !html.includes(basename(file))) continue;
    const stored = await readFile(file);
    const unpacked = await unpackBuildFile(file, stored, new URL('http://page'));
    if (NEEDS_ISOLATION.test((unpacked?.bytes ?? stored).toString('latin1'))) return true;
  }
  return false;
}

async function filesIn(folder: string, depth: number): Promise<string[]> {
  const files: string[] = [];
  for (const each of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
    const path = join(folder, each.name);
    if (each.isFile()) files.push(path);
    else if (each.isDirectory() && depth > 0) files.push(...(await filesIn(path, depth - 1)));
  }
  return files;
}

export function isolate({ response }: Exchange): void {
  response.setHeader('Cross-Origin-Opener-Policy', 'same-origin');
  response.setHeader('Cross-Origin-Embedder-Policy', 'require-corp');
}
