import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { RetickError } from '../../../format/errors.ts';
import type { KeptFiles } from '../../driver/driver.ts';
import { isArchive } from '../../files/build-store.ts';
import { fingerprint } from '../../files/fingerprints.ts';
import { portablePath } from '../../files/paths.ts';
import { readText } from '../../files/read.ts';
import type { PageBuilds } from './builds.ts';

const TEXT = /\.(html?|m?js|css|json)$/i;
const PACKAGE = /node_modules\/(?:@[\w.-]+\/)?[\w.-]+/g;
const MAX_FILES = 50_000;

/** All that a page may load. It tells which only as it runs. */
export async function filesOfPage(builds: PageBuilds): Promise<KeptFiles> {
  const page = await builds.filesFor();
  const { root, entry, hasRoutes } = page.source;
  await builds.close();
  const own = filesIn(root, []);
  const named = hasRoutes ? [] : own.flatMap(packagesNamedIn);
  const packages = [...new Set(named)].map((name) => join(root, name)).filter(existsSync);
  const files = [...own, ...packages.flatMap((folder) => filesIn(folder, []))];
  return {
    root,
    entry,
    files,
    fingerprints: Object.fromEntries(
      files.map((file) => [portablePath(root, file), fingerprint(readFileSync(file))]),
    ),
    version: page.tag.version,
    packages: hasRoutes ? join(root, 'node_modules') : undefined,
  };
}

function packagesNamedIn(file: string): string[] {
  if (!TEXT.test(file) || /-lock\.json$/.test(file)) return [];
  return readText(file).match(PACKAGE) ?? [];
}

function filesIn(folder: string, found: string[]): string[] {
  for (const item of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, item.name);
    if (/^(\.|node_modules$)|\.retick$/.test(item.name) || isArchive(path)) continue;
    if (item.isDirectory()) filesIn(path, found);
    else if (statSync(path, { throwIfNoEntry: false })?.isFile() && found.push(path) > MAX_FILES) {
      throw new RetickError('limit', 'A build may have at most 50,000 files.', {
        limit: 'buildFiles',
      });
    }
  }
  return found;
}
