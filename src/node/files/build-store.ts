// A folder of builds. Each file is kept once, by the hash of what it holds, and each build is a list of those.

import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { RetickError } from '../../format/errors.ts';
import type { Header } from '../../format/header.ts';
import { isPlainObject } from '../../format/values.ts';
import { writeAtomically } from './atomic-write.ts';
import { contentHash, isContentHash } from './content-hash.ts';
import { withFile } from './file-errors.ts';
import { readText } from './read.ts';

export const DEFAULT_BUILDS = '.retick/builds';

/** Paths are from the folder that holds all of the build's files, and contents are hashes. */
export type Manifest = {
  kind: Header['kind'];
  /** A recording with no fingerprints goes by this. */
  version?: string;
  archivedAt: number;
  /** As its recordings have them. */
  fingerprints: Record<string, string>;
  root: string;
  entry: string;
  files: Record<string, string>;
  /** A module game as it was compiled, with its packages. */
  bundle?: string;
  /** For a Vite project, whose packages are not kept. */
  usesPackages?: boolean;
};

export type StoredBuild = Manifest & { id: string };

const MARK = 'retick-builds.txt';

export function isArchive(folder: string): boolean {
  return existsSync(join(folder, MARK));
}

export class BuildStore {
  readonly folder: string;
  /** How many bytes this has had to add. */
  addedBytes = 0;

  constructor(folder: string) {
    this.folder = folder;
  }

  create(): void {
    this.write(
      MARK,
      'Builds that "retick archive" keeps. The folder "checkouts" can be deleted at any time.\n',
    );
  }

  /** Gives its hash. */
  put(contents: Uint8Array | string): string {
    const hash = contentHash(contents);
    const name = join('files', hash);
    if (existsSync(join(this.folder, name))) return hash;
    this.write(name, contents);
    this.addedBytes += Buffer.byteLength(contents);
    return hash;
  }

  get(hash: string): Buffer {
    const path = join(this.folder, 'files', isContentHash(hash) ? hash : 'none');
    const contents = withFile('read', path, () => readFileSync(path));
    if (contentHash(contents) === hash) return contents;
    throw damagedError(path);
  }

  /** Gives the build's id, which is the same for the same files. */
  add(manifest: Manifest): string {
    const id = contentHash(JSON.stringify({ ...manifest, archivedAt: 0 })).slice(0, 12);
    this.write(join('builds', `${id}.json`), `${JSON.stringify(manifest, null, 2)}\n`);
    return id;
  }

  /** Newest first. */
  list(): StoredBuild[] {
    if (!isArchive(this.folder)) {
      throw new RetickError(
        'file',
        `${this.folder} holds no builds. "retick archive" puts them there.`,
        { path: this.folder },
      );
    }
    const folder = join(this.folder, 'builds');
    const names = existsSync(folder)
      ? readdirSync(folder).filter((name) => name.endsWith('.json'))
      : [];
    return names
      .map((name) => ({ ...readManifest(join(folder, name)), id: basename(name, '.json') }))
      .sort((a, b) => b.archivedAt - a.archivedAt);
  }

  /** Writes out a build's files, unless they are there, and gives their folder. */
  checkOut({ id, files }: StoredBuild): string {
    const folder = resolve(this.folder, 'checkouts', id);
    this.write(join('checkouts', '.gitignore'), '*\n');
    for (const [name, hash] of Object.entries(files)) {
      const path = join(folder, name);
      if (!existsSync(path) || contentHash(readFileSync(path)) !== hash) {
        this.write(path, this.get(hash));
      }
    }
    return realpathSync.native(folder);
  }

  private write(name: string, contents: Uint8Array | string): void {
    const path = resolve(this.folder, name);
    withFile('write', path, () => {
      mkdirSync(dirname(path), { recursive: true });
      writeAtomically(path, contents, { flush: false });
    });
  }
}

function readManifest(path: string): Manifest {
  try {
    const manifest: Manifest = JSON.parse(readText(path));
    const paths = [manifest.root, manifest.entry, ...Object.keys(manifest.files)];
    const leavesFolder = (each: string): boolean => each.split(/[\\/]/).includes('..');
    if (isPlainObject(manifest.fingerprints) && !paths.some(leavesFolder)) return manifest;
  } catch {
    // The message below covers this too.
  }
  throw damagedError(path);
}

function damagedError(path: string): RetickError {
  const message = `${path} is damaged. Delete it, and archive that build again.`;
  return new RetickError('file', message, { path });
}
