import { defined } from '../format/assert.ts';
import { checkHeaderFields, type Header } from '../format/header.ts';
import { RecordingWriter } from '../format/recording-writer.ts';
import { show } from '../format/text.ts';
import { asRecorded } from '../format/values.ts';
import { FORMAT_VERSION } from '../format/versions.ts';
import { RecordingJournal } from '../journal/recording.ts';
import type { Speaker } from '../sources/audio.ts';
import { natively } from '../sources/deterministic-globals.ts';
import { platform, type Saves } from '../sources/saves.ts';
import { webSpeaker } from '../sources/web-speaker.ts';
import { systemZone, type TimeZone } from '../sources/zone.ts';
import { EMPTY_DIGEST } from '../state/digest.ts';
import { type GameSource, identityOf } from './game.ts';
import { instantiate } from './instance.ts';
import type { RecorderParts } from './recorder.ts';
import { Recorder, type Run, type TickObserver } from './recorder.ts';
import { type ExternalIo, globalsOutsideTicks, type RunStart } from './run-globals.ts';
import { Simulation } from './simulation.ts';

/** Replaces parts of the real world. */
export type Host = Partial<Saves> & {
  /** The time zone to record in: this machine's unless given. */
  zone?: TimeZone;
  /** `false` for silence. */
  audio?: Speaker | false;
};

/** How a recording starts, and where it goes. */
export type RecordOptions = {
  /** From 0 to 2^32 - 1. Random unless given. */
  seed?: number;
  /** Milliseconds since 1970, or a Date. Now unless given. */
  startTime?: number | Date;
  /** Plain data for `ctx.params`; `{}` unless given. */
  params?: unknown;
  /** Plain data for `ctx.local`; `{}` unless given. */
  local?: unknown;
  /** Saves, a time zone or a speaker to use in place of this machine's. */
  host?: Host;
  /** Checks the state every so many ticks: 1 unless given, and 0 for the last tick only. */
  checkEvery?: number;
  /** Gets the file piece by piece, at least once a second. The pieces, joined, are a recording. */
  onChunk?(piece: Uint8Array): void;
  /** Gets each warning once, such as for state that no check can see. `console.warn` unless given. */
  onWarning?(message: string): void;
};

/** The options that a command can pass on to a browser. */
export type StartOptions = Omit<RecordOptions, 'host' | 'onChunk' | 'onWarning'>;

/** Loads the game and runs `setup`. The caller then drives it with `input` and `step`. */
export function record<State>(
  game: GameSource<State>,
  options: RecordOptions = {},
): Promise<Run<State>> {
  return recordWith(game, options, undefined);
}

export async function recordWith<State>(
  source: GameSource<State>,
  options: RecordOptions,
  observer: TickObserver | undefined,
  setupBookmarks: readonly string[] = [],
): Promise<Recorder<State>> {
  const run = await openRecorder(source, options, { observer, journal: new RecordingJournal() });
  for (const name of setupBookmarks) run.bookmark(name);
  run.step();
  if (typeof run.state !== 'object' || run.state === null) {
    run.warn('setup() returned no state, so a replay checks only random draws and asserts.');
  }
  return run;
}

/** Loads the game, and stands before tick 0. */
export async function openRecorder<State>(
  source: GameSource<State>,
  { host = {}, onChunk, onWarning, ...options }: RecordOptions,
  parts: Pick<RecorderParts, 'journal' | 'observer' | 'runsTasks'>,
): Promise<Recorder<State>> {
  const start = startOf(options);
  checkHeaderFields(start);
  const warn = warnerFor(onWarning);
  for (const name of Object.keys(options).filter((key) => !(key in start))) {
    warn(`record() has no option ${show(name, 60)}. It takes ${OPTIONS}.`);
  }
  const zone = host.zone ?? systemZone();
  let saves: Saves | undefined;
  const io: ExternalIo = {
    journal: parts.journal,
    zone: () => zone,
    saves: () => defined(saves, 'module code has no ctx, and so no saves'),
  };
  const instance = await instantiate(source, globalsOutsideTicks('module', start, io));
  const { game } = instance;
  const identity = identityOf(game);
  const real = platform.savesFor(identity.name);
  saves = { storage: host.storage ?? real.storage, files: host.files ?? real.files };

  const header: Header = {
    kind: 'module',
    ...identity,
    ...asRecorded(start),
    zone: zone.name,
    zoneOffsetMinutes: zone.offsetAt(start.startTime) / 60_000,
    files: instance.build.files,
    lowered: instance.build.lowered,
  };
  const simulation = new Simulation(instance, start, io);
  simulation.voices.connect((host.audio ?? webSpeaker(game.sounds)) || undefined);
  const writer = new RecordingWriter(header, onChunk);
  return new Recorder({ ...parts, simulation, writer, header, running: EMPTY_DIGEST, warn });
}

const OPTIONS = 'seed, startTime, params, local, host, checkEvery, onChunk and onWarning';

/** Passes each message on once. */
export function warnerFor(
  onWarning = (message: string) => console.warn(`retick: ${message}`),
): (message: string) => void {
  const said = new Set<string>();
  return (message) => {
    if (said.has(message)) return;
    said.add(message);
    natively(() => onWarning(message));
  };
}

function startOf({
  seed,
  startTime,
  params = {},
  local = {},
  checkEvery = 1,
}: RecordOptions): RunStart {
  return natively(() => ({
    formatVersion: FORMAT_VERSION,
    checkEvery,
    seed: seed ?? crypto.getRandomValues(new Uint32Array(1))[0],
    startTime: startTime instanceof Date ? startTime.getTime() : (startTime ?? Date.now()),
    params: asRecorded(params, 'params'),
    local: asRecorded(local, 'local'),
  }));
}
