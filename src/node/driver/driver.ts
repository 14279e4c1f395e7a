// What commands know of a game. Each is written against this, once for every kind of game.

import type { Tracer } from '../../diagnose/tracer.ts';
import { defined } from '../../format/assert.ts';
import type { Change } from '../../format/errors.ts';
import type { Header } from '../../format/header.ts';
import type { RecordingReader } from '../../format/recording-reader.ts';
import type { Locate } from '../../format/source-location.ts';
import type { NamedRecording } from '../../player/setup.ts';
import type { Query, QueryProgress } from '../../query/query.ts';
import type { StartOptions } from '../../run/record.ts';
import type { Replayer } from '../../run/session.ts';
import type { Engine } from '../browsers/engines.ts';
import type { Bundle } from '../build/bundle.ts';
import type { Overlay } from '../build/overlay.ts';
import type { Exchange } from '../http/exchange.ts';
import type { ServerOptions } from '../http/server.ts';

/** A game as the command line names it. It is plain data, so another process can open it too. */
export type GameSpec = {
  path: string;
  kind: Header['kind'];
  root?: string;
  watch?: string;
  /** A module game's build, if it has been made. */
  bundle?: Bundle;
  /** The folder of archived builds that it was taken from. */
  builds?: string;
  /** Text to use in place of some of its files, by their real paths. */
  overlay?: Overlay;
};

const MODULES = 'module and Lua games';
const PAGES = 'page games';

/** The commands, and the flags by their names in camel case, that are only for some games. */
export const FEATURES = {
  check: MODULES,
  trim: MODULES,
  ticks: MODULES,
  script: MODULES,
  local: MODULES,
  checkEvery: MODULES,
  checkBudget: MODULES,
  evidence: MODULES,
  root: PAGES,
  watch: PAGES,
};
export type Feature = keyof typeof FEATURES;

export interface GameDriver {
  readonly spec: GameSpec;
  /** Where it replays unless the user says. */
  readonly defaultEngine: Engine;
  readonly supports: ReadonlySet<Feature>;
  /** The name that its recordings carry, and one fingerprint of its build if that is fixed. */
  identify(): Promise<{ name: string; build?: string }>;
  /** How its files differ from those of a recording. Throws for a recording of another game. */
  changesSince(header: Header): Promise<Change[]>;
  /** Builds it, on the first call only, so that every process that gets the spec runs one build. */
  build(): Promise<GameSpec>;
  startReplayer(engine: Engine): Promise<Replayer>;
  recorderSite(options: RecorderSiteOptions): Promise<GameSite>;
  playerSite(recording: NamedRecording, local: unknown): Promise<GameSite>;
  openTracer(options: TracerOptions): Promise<Tracer>;
  /** A line in the query has an absolute path. */
  query(recording: RecordingReader, query: Query, options: QueryOptions): Promise<Answers>;
  /** One page that plays the recording with no server. */
  exportPage(recording: NamedRecording, options: PageExportOptions): Promise<ExportedPage>;
  /** What an archive needs of it. `include` has further files and folders. */
  filesToKeep(include: readonly string[], say: (message: string) => void): Promise<KeptFiles>;
  /** Its folder, and the files in it that a recording's play may have come from. */
  sources(header: Header): Promise<{ root: string; files: string[] }>;
}

/** The bundle of a game that supports `ticks` or `check`. */
export async function bundleOf(game: GameDriver): Promise<Bundle> {
  return defined((await game.build()).bundle, 'a game that can run in Node has a bundle');
}

/** The pages in which a person plays or watches a game. */
export type GameSite = Pick<ServerOptions, 'root'> & {
  /** `linked` is the recording that the address names, if the command knows it. */
  handle(exchange: Exchange, linked?: NamedRecording): ReturnType<ServerOptions['handle']>;
  /** For a site with a player: the game, as a command would be given it. */
  game?: GameSpec & { local?: unknown };
  /** The page to open. */
  path: string;
  /** The same each time for one game, so that it gets the same port and finds its saves again. */
  key: string;
  /** For a page that has no Stop button of its own. */
  needsStopPage?: boolean;
  locate: Locate;
  /** The header of a recording as it ends, if more is known then than when it began. */
  finalHeader?(header: Header): Header;
  /** Whether the next recording may take this one's place, since nothing happened in it. */
  isEmpty?(recording: RecordingReader): boolean;
  /** The files whose change makes an open replay run again, and what must happen before it does. */
  sourceFiles?(): string[];
  rebuild?(): Promise<void>;
  close?(): Promise<void>;
  /** What a game came to, for a tab that could not say. */
  resultOf?(bytes: Uint8Array): Promise<unknown>;
};

export type PageExportOptions = {
  /** Files and folders that the game loads by names which it works out as it runs. */
  include?: string[];
  local?: unknown;
  engine?: Engine;
  say(message: string): void;
};

/** `assets` names the game's files that it holds. `inputs` are their paths, if they may lie anywhere. */
export type ExportedPage = { html: string; assets: string[]; inputs?: string[] };

/** Paths are real ones. `fingerprints` and `version` are as a recording of this build would have them. */
export type KeptFiles = {
  root: string;
  entry: string;
  files: string[];
  fingerprints: Record<string, string>;
  version: string | undefined;
  /** The installed packages that it runs with, if they are not among `files`. */
  packages?: string;
};

export type QueryOptions = { engine?: Engine; local?: unknown };

/** A query under way. Leaving the loop over `progress` ends it. */
export type Answers = { progress: AsyncIterable<QueryProgress>; locate: Locate };

export type RecorderSiteOptions = {
  options: StartOptions;
  evidence: boolean;
  say(message: string): void;
};

export type TracerOptions = {
  /** An older build of the same kind. */
  older?: GameDriver;
  /** Of the recording, if there is one. */
  formatVersion?: number;
  /** `ctx.local` for the plain replay. */
  local?: unknown;
  /** The engines that the user has named. */
  engines?: readonly Engine[];
  /** Seconds in which a tick must end, in a browser. */
  tickTimeout: number;
  /** A line of progress. */
  say(message: string): void;
};
