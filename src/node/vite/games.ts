import { type Dirent, existsSync, readdirSync, realpathSync } from 'node:fs';
import { basename, join } from 'node:path';
import { messageOf } from '../../format/errors.ts';
import { buildGame } from '../build/bundle.ts';
import { withFile } from '../files/file-errors.ts';
import { fingerprint } from '../files/fingerprints.ts';
import { portablePath } from '../files/paths.ts';
import { readText } from '../files/read.ts';

type Project = {
  root: string;
  /** The games' files, if the user named them. */
  named: string[] | undefined;
  /** The folder that the build writes to. */
  skipped: string;
  warn(message: string): void;
};

type GameFiles = { entry: string; inputs: Set<string>; files: Record<string, string> };

/** A module's part in a game. Only the game's own module has `files`. */
export type Role = { name: string; files: Record<string, string> | undefined };

const SOURCE = /\.([cm]?[jt]s|[jt]sx)$/;
const EXPORTS_GAME = /\bexport\s+default\b|\bas\s+default\b|\bexport\b[^;(=]*\bupdate\b/;
const DEFINES_GAME = /\b(defineGame|luaGame)\s*[(<]/;

/**
 * The games of a project. Their files are listed by the command's own bundler, so that both give
 * the same fingerprints. They are found ahead, since Vite may meet a game's files before the game.
 */
export class Games {
  private readonly project: Project;
  /** Every source file seen, with its game if it is one. */
  private readonly known = new Map<string, Promise<GameFiles | undefined>>();
  private readonly games = new Map<string, GameFiles>();
  private found: Promise<unknown> | undefined;

  constructor(project: Project) {
    const real = (path: string): string =>
      withFile('open the game', path, () => realpathSync.native(path));
    this.project = {
      ...project,
      root: realpathSync.native(project.root),
      named: project.named?.map(real),
    };
  }

  async roleOf(path: string): Promise<Role | undefined> {
    const { named, root } = this.project;
    this.found ??= Promise.all((named ?? this.sourcesIn(root)).map((each) => this.gameAt(each)));
    await this.found;
    const files = (await this.gameAt(path))?.files;
    if (![...this.games.values()].some(({ inputs }) => inputs.has(path))) return undefined;
    return { name: fingerprint(Buffer.from(portablePath(root, path))), files };
  }

  /** Returns the games that a changed file is part of. */
  forget(path: string): string[] {
    const stale = [...this.games.values()].filter(({ inputs }) => inputs.has(path));
    const entries = stale.map(({ entry }) => entry);
    for (const each of [path, ...entries]) {
      this.known.delete(each);
      this.games.delete(each);
    }
    if (entries.length > 0) this.found = undefined;
    return entries;
  }

  private sourcesIn(folder: string): string[] {
    return readableItems(folder).flatMap((item) => {
      const path = join(folder, item.name);
      if (/^(\.|node_modules$)/.test(item.name) || path === this.project.skipped) return [];
      if (item.isDirectory()) return this.sourcesIn(path);
      return item.isFile() && SOURCE.test(path) ? [path] : [];
    });
  }

  private gameAt(path: string): Promise<GameFiles | undefined> {
    const game = this.known.get(path) ?? this.examine(path);
    this.known.set(path, game);
    return game;
  }

  /** A wrong guess does no harm: the marked module checks at run time what it exports. */
  private async examine(entry: string): Promise<GameFiles | undefined> {
    const { named, warn } = this.project;
    const isCandidate = named ? named.includes(entry) : SOURCE.test(entry) && existsSync(entry);
    if (!isCandidate) return undefined;
    const source = readText(entry);
    const isCertain = named !== undefined || DEFINES_GAME.test(source);
    const isLikely =
      /^game\./i.test(basename(entry)) || (/\bsetup\b/.test(source) && /\bupdate\b/.test(source));
    if (!named && !(EXPORTS_GAME.test(source) && (isCertain || isLikely))) return undefined;
    let game: GameFiles = { entry, inputs: new Set([entry]), files: {} };
    try {
      const { inputs, files } = await buildGame(entry);
      game = { entry, inputs: new Set(inputs), files };
    } catch (error) {
      if (!isCertain) return undefined;
      warn(`retick: ${entry} gets no fingerprints without Vite's help. ${messageOf(error)}`);
    }
    this.games.set(entry, game);
    return game;
  }
}

/** A project may hold a folder of another user's, such as a database's. */
function readableItems(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
