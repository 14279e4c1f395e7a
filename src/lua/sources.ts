import { RetickError } from '../format/errors.ts';
import { show } from '../format/text.ts';

/** A game's Lua files, by their paths from its folder. */
export type Sources = ReadonlyMap<string, Uint8Array>;

const BYTE_ORDER_MARK = [0xef, 0xbb, 0xbf];
const HASH = 0x23;

/** `./lib\list.lua` is `lib/list.lua`. */
export function plainPath(path: string): string {
  const parts: string[] = [];
  for (const part of path.split(/[\\/]/)) {
    if (part === '..' && parts.length > 0 && parts.at(-1) !== '..') parts.pop();
    else if (part !== '.' && part !== '') parts.push(part);
  }
  return parts.join('/');
}

export function sourcesOf(files: Readonly<Record<string, string | Uint8Array>>): Sources {
  return new Map(
    Object.entries(files).map(([name, contents]) => {
      if (contents instanceof Uint8Array) return [plainPath(name), contents];
      if (typeof contents === 'string') {
        return [plainPath(name), new TextEncoder().encode(contents)];
      }
      const rule = 'luaGame() takes each file as a string or a Uint8Array';
      throw new RetickError('usage', `${rule}, and ${show(name)} is ${show(contents, 60)}.`, {
        argument: 'files',
      });
    }),
  );
}

/** Skips a byte order mark and a `#!` line, as the `lua` command does. */
export function codeOf(name: string, file: Uint8Array): Uint8Array {
  if (file[0] >= 0xfe && file[1] >= 0xfe) {
    throw new RetickError('syntax', `${name} is UTF-16, which Lua cannot read. Save it as UTF-8.`, {
      path: name,
    });
  }
  const code = BYTE_ORDER_MARK.every((byte, i) => file[i] === byte) ? file.subarray(3) : file;
  if (code[0] !== HASH) return code;
  const end = code.findIndex((byte) => byte === 10 || byte === 13);
  return code.subarray(end < 0 ? code.length : end);
}
