import { defined } from '../format/assert.ts';
import { RetickError } from '../format/errors.ts';
import { checkHeaderFields, type Header } from '../format/header.ts';
import { RecordingWriter } from '../format/recording-writer.ts';
import { show } from '../format/text.ts';
import { asRecorded, sameValue } from '../format/values.ts';
import { RecordingJournal } from '../journal/recording.ts';
import type { Speaker } from '../sources/audio.ts';
import { natively } from '../sources/deterministic-globals.ts';
import { platform, type Saves } from '../sources/saves.ts';
import { webSpeaker } from '../sources/web-speaker.ts';
import { systemZone, type TimeZone } from '../sources/zone.ts';
import { digestToHex, EMPTY_DIGEST, sameDigest } from '../state/digest.ts';
import { hashOptionsOf } from './coverage.ts';
import { type GameSource, identityOf } from './game.ts';
import { instantiate } from './instance.ts';
import { checkBudgetOption, checkLiveOptions, startOf, withStartOf } from './record-options.ts';
import { Recorder, type RecorderParts, type TickObserver } from './recorder.ts';
import type { Run } from './run.ts';
import { type ExternalIo, globalsOutsideTicks } from './run-globals.ts';
import { Simulation } from './simulation.ts';
import { decodeSnapshot, type PortableSnapshot, readingSnapshot } from './snapshot-file.ts';

const OPTION_NAMES =
  'seed, startTime, params, local, host, checkEvery, checkBudget, rollback, from, ' +
  'keepMinutes, onChunk and onWarning';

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
  /** In place of `checkEvery`: the share of a tick's time that checks may take, such as 0.1. */
  checkBudget?: number;
  /**
   * The last so many ticks, up to 600, stay provisional, so that `run.rollback` can take them back.
   */
  rollback?: number;
  /** What `snapshot()` gave. The run goes on from that tick, with its seed, start time and params. */
  from?: Uint8Array;
  /** The file keeps only about the last so many minutes, from a snapshot. */
  keepMinutes?: number;
  /** Gets the file piece by piece, at least once a second. The pieces, joined, are a recording. */
  onChunk?(piece: Uint8Array): void;
  /** Gets each warning once, such as for state that no check can see. `console.warn` unless given. */
  onWarning?(message: string): void;
};

/** The options that a command can pass on to a browser. */
export type StartOptions = Omit<
  RecordOptions,
  'host' | 'onChunk' | 'onWarning' | 'rollback' | 'from' | 'keepMinutes'
>;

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
  if (options.from) checkRestored(run, decodeSnapshot(options.from));
  if (typeof run.state !== 'object' || run.state === null) {
    run.warn('setup() returned no state, so a replay checks only random draws and asserts.');
  }
  return run;
}

/** Loads the game, and stands before tick 0. */
export async function openRecorder<State>(
  source: GameSource<State>,
  {
    host = {},
    onChunk,
    onWarning,
    rollback,
    from,
    keepMinutes,
    checkBudget,
    ...options
  }: RecordOptions,
  parts: Pick<RecorderParts, 'journal' | 'observer' | 'runsTasks'>,
): Promise<Recorder<State>> {
  const snapshot = from === undefined ? undefined : decodeSnapshot(from);
  const start = startOf(snapshot ? withStartOf(snapshot, options) : options);
  checkLiveOptions(rollback, keepMinutes);
  if (checkBudget !== undefined) checkBudgetOption(checkBudget, options.checkEvery);
  checkHeaderFields(start);
  const warn = warnerFor(onWarning);
  for (const name of Object.keys(options).filter((key) => !(key in start))) {
    warn(`record() has no option ${show(name, 60)}. It takes ${OPTION_NAMES}.`);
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
  const simulation = new Simulation(instance, start, io, snapshot);
  simulation.voices.connect((host.audio ?? webSpeaker(game.sounds)) || undefined);
  const writer = new RecordingWriter(
    header,
    onChunk,
    from && snapshot && { tick: snapshot.tick, running: EMPTY_DIGEST, snapshot: from },
  );
  const windowTicks = keepMinutes && Math.ceil(60 * keepMinutes * header.ticksPerSecond);
  return new Recorder({
    ...parts,
    simulation,
    writer,
    header,
    running: EMPTY_DIGEST,
    rollback,
    windowTicks,
    checkBudget,
    warn,
  });
}

function checkRestored(
  run: Recorder<unknown>,
  { hash, coverage, version }: PortableSnapshot,
): void {
  if (version !== run.header.version)
    run.warn(
      `The snapshot is of version ${show(version)}, and the game of ${show(run.header.version)}.`,
    );
  const isAsSent =
    sameDigest(hash, EMPTY_DIGEST) || readingSnapshot(() => run.hash()) === digestToHex(hash);
  if (isAsSent && sameValue(coverage.options, hashOptionsOf(run.game))) return;
  run.dispose();
  const causes = "It comes from another build, or a type's restore() loses something";
  throw new RetickError(
    'damaged',
    `The snapshot does not restore to the state that it was taken of. ${causes}.`,
  );
}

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
