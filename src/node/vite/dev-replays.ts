// The player for a dev server's recordings. It has a port of its own, so that a replay shares no
// storage, cache or back end with the live game.

import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { RetickError } from '../../format/errors.ts';
import { readHeader } from '../../format/header.ts';
import { RecordingReader } from '../../format/recording-reader.ts';
import type { NamedRecording } from '../../player/setup.ts';
import { writeOutput } from '../files/atomic-write.ts';
import { portablePath } from '../files/paths.ts';
import { readRecording } from '../files/read.ts';
import {
  DEV_RECORDINGS,
  EXTENSION,
  fileStem,
  newestRecording,
  nextNumberedName,
  withoutExtension,
} from '../files/recording-names.ts';
import { PageBuilds } from '../games/page/builds.ts';
import type { PageFiles } from '../games/page/files.ts';
import { playerSite } from '../games/page/player-site.ts';
import { PageReplaySite } from '../games/page/replay-site.ts';
import { GameServer } from '../serve/game-server.ts';

export class DevReplays {
  /** Where the recordings are. */
  readonly folder: string;
  private readonly project: string;
  private readonly files: PageFiles;
  private readonly tests: string;
  private readonly say: (line: string) => void;
  private readonly closing = new AbortController();
  private player: { url: Promise<string>; ended: Promise<unknown> } | undefined;
  /** The one that is open stays so, even if newer ones push its file out. */
  private opened: NamedRecording | undefined;

  constructor(project: string, files: PageFiles, tests: string, say: (line: string) => void) {
    this.project = project;
    this.folder = join(project, DEV_RECORDINGS);
    this.files = files;
    this.tests = tests;
    this.say = say;
    mkdirSync(this.folder, { recursive: true });
    writeFileSync(join(this.folder, '.gitignore'), '*\n');
  }

  /** With no name it is the newest. One of an earlier build is rerun. */
  async urlOf(name: string): Promise<string> {
    const recording = this.find(
      name || basename(newestRecording([this.folder], basename(this.project), this.project)),
    );
    const changes = await this.files.changesSince(readHeader(recording.bytes));
    this.player ??= this.start();
    const query = new URLSearchParams({ replay: recording.name });
    return `${await this.player.url}?${query}${changes.length > 0 ? '&rerun' : ''}`;
  }

  /** Never replaces a file. */
  keep(bytes: Uint8Array, name: string): string {
    const { header } = new RecordingReader(bytes);
    const wanted = join(this.tests, fileStem(withoutExtension(name) || header.name) + EXTENSION);
    const path = existsSync(wanted) ? nextNumberedName(wanted) : wanted;
    writeOutput(path, bytes);
    return portablePath(this.project, path);
  }

  async close(): Promise<void> {
    this.closing.abort();
    await this.player?.ended;
  }

  private find(given: string): NamedRecording {
    const name = basename(given).replace(/(\.retick)?$/i, EXTENSION);
    const path = [this.folder, this.tests].map((folder) => join(folder, name)).find(existsSync);
    if (path) this.opened = { name, bytes: readRecording(path) };
    if (this.opened?.name === name) return this.opened;
    const places = `${DEV_RECORDINGS} or ${portablePath(this.project, this.tests)}`;
    throw new RetickError('file', `There is no recording ${name} in ${places}.`, { path: name });
  }

  private start(): NonNullable<DevReplays['player']> {
    const replays = new PageReplaySite(
      new PageBuilds({ kind: 'page', path: this.project }, this.files),
    );
    const site = playerSite(replays, {
      recordingFor: (url) => this.find(url.searchParams.get('replay') ?? this.opened?.name ?? ''),
      keep: (bytes, name) => this.keep(bytes, name),
    });
    let ended!: Promise<unknown>;
    const url = new Promise<string>((onListening, onFailure) => {
      const options = {
        signal: this.closing.signal,
        destination: {},
        onListening,
        onRecorded() {},
      };
      ended = new GameServer(site, { ...options, say: (line) => line && this.say(line) })
        .run(() => '')
        .catch(onFailure);
    });
    return { url, ended };
  }
}
