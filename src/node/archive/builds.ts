import { existsSync, symlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { RetickError } from '../../format/errors.ts';
import type { Header } from '../../format/header.ts';
import { show } from '../../format/text.ts';
import { checkKind } from '../../run/policy.ts';
import type { Bundle } from '../build/bundle.ts';
import type { GameDriver } from '../driver/driver.ts';
import { BuildStore, type Manifest, type StoredBuild } from '../files/build-store.ts';
import { driverFor } from '../games/open-game.ts';
import { isOutsideName } from '../games/page/outside-source.ts';

/** Finds the build that each recording names, in an archive or else in the game as it is now. */
export class Builds {
  private readonly game: GameDriver;
  private readonly store: BuildStore;
  private readonly kept: StoredBuild[];
  private readonly opened = new Map<StoredBuild, Promise<GameDriver>>();

  constructor(game: GameDriver, folder: string) {
    this.game = game;
    this.store = new BuildStore(folder);
    this.kept = this.store.list();
  }

  async gameFor(header: Header): Promise<GameDriver> {
    const { game, opened } = this;
    checkKind(header, game.spec.kind);
    const build = this.kept.find((each) => isBuildOf(header, each));
    if (build) {
      const opening = opened.get(build) ?? this.open(build);
      opened.set(build, opening);
      return opening;
    }
    const isNamed = ownFiles(header).length > 0 || header.version !== '';
    if (isNamed && (await game.changesSince(header)).length === 0) return game;
    const version = header.version && ` (version ${show(header.version, 60)})`;
    const problem = isNamed
      ? `The build that it was recorded with${version} is not in ${this.store.folder}. Run "retick archive" on each build that you ship.`
      : 'It names no build, so --builds cannot choose one. On a deployed site, give the script a data-version.';
    throw new RetickError('file', problem, { path: this.store.folder });
  }

  private open(build: StoredBuild): Promise<GameDriver> {
    const { store, game } = this;
    const base = store.checkOut(build);
    const [root, path] = [build.root, build.entry].map((each) => join(base, each));
    const spec = { path, kind: build.kind, watch: game.spec.watch, builds: resolve(store.folder) };
    if (build.usesPackages) linkPackages(root, game.spec.path);
    if (!build.bundle) return driverFor({ ...spec, root });
    const placed = (each: Bundle): Bundle => ({
      ...each,
      entry: path,
      root,
      publicFolder: each.publicFolder && join(base, each.publicFolder),
      version1: each.version1 && placed(each.version1),
    });
    return driverFor({ ...spec, bundle: placed(JSON.parse(String(store.get(build.bundle)))) });
  }
}

function ownFiles({ files }: Header): [string, string][] {
  return Object.entries(files).filter(([name]) => !isOutsideName(name));
}

/** A page's recording lists only the files that it used, and one from a deployed site only its version. */
function isBuildOf(header: Header, { kind, version, fingerprints }: Manifest): boolean {
  const files = ownFiles(header);
  if (kind !== header.kind) return false;
  if (files.length === 0) return header.version !== '' && header.version === version;
  return files.every(([name, fingerprint]) => fingerprints[name] === fingerprint);
}

/** To the nearest packages above the game as it is now. */
function linkPackages(root: string, gamePath: string): void {
  const link = join(root, 'node_modules');
  const packages = createRequire(join(resolve(gamePath), 'index.js'))
    .resolve.paths('vite')
    ?.find(existsSync);
  if (packages && !existsSync(link)) symlinkSync(packages, link, 'junction');
}
