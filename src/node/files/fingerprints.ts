import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { sep } from 'node:path';
import { portablePath } from './paths.ts';

/** The same whatever the line ends and the byte order mark, which git and editors change. */
export function portableText(contents: Uint8Array): string {
  return new TextDecoder().decode(contents).replaceAll('\r\n', '\n');
}

export function fingerprint(contents: Uint8Array): string {
  const canonical = isUtf8(contents) ? portableText(contents) : contents;
  return createHash('sha256').update(canonical).digest('hex').slice(0, 10);
}

/** Such as `node_modules/three`, for a file of an installed package. */
export function packageOf(path: string): string | undefined {
  return /.*\/(node_modules\/(?:@[^/]+\/)?[^/]+)\//.exec(path.replaceAll(sep, '/'))?.[1];
}

/** By path from `root`. An installed package counts as one file, wherever it is installed. */
export function fingerprintFiles(root: string, paths: readonly string[]): Record<string, string> {
  const groups = new Map<string, string[]>();
  for (const path of paths) {
    const name = packageOf(path) ?? portablePath(root, path);
    groups.set(name, [...(groups.get(name) ?? []), fingerprint(readFileSync(path))]);
  }
  const joined = (parts: string[]): string =>
    parts.length === 1 ? parts[0] : fingerprint(Buffer.from(parts.sort().join()));
  const names = [...groups.keys()].sort();
  return Object.fromEntries(names.map((name) => [name, joined(groups.get(name) ?? [])]));
}
