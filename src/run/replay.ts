import { type Change, RetickError } from '../format/errors.ts';
import type { Header } from '../format/header.ts';
import { show } from '../format/text.ts';
import { isMarker } from '../journal/journal.ts';
import type { Speaker } from '../sources/audio.ts';
import { webSpeaker } from '../sources/web-speaker.ts';
import { digestToHex } from '../state/digest.ts';
import type { Game, GameSource } from './game.ts';
import { Playback, type VerifyOptions } from './playback.ts';
import { portableSnapshot } from './portable-snapshot.ts';
import { Seeker, type SeekOptions } from './seeker.ts';
import type { Verdict } from './verdict.ts';

/** A named tick to jump to. */
export type Marker = {
  /** What the game gave `ctx.marker`. */
  name: string;
  /** The tick in which it did. */
  tick: number;
};

/** How a recording is played. */
export type PlayOptions = VerifyOptions & {
  /** `false` for silence. */
  audio?: Speaker | false;
  /** The most memory that snapshots may take: 256 MB unless given. */
  snapshotBytes?: number;
};

/** A recording being played. It takes no input and touches no real storage. */
export interface Replay<State = unknown> {
  /** The last tick that ran: 0 after `setup`. */
  readonly tick: number;
  /** The recording's last tick. */
  readonly length: number;
  /** True at the end, and at a divergence or a crash. Seeking back makes it false again. */
  readonly done: boolean;
  /** Seeking may replace it by another object, even some steps later, so do not hold on to it. */
  readonly state: State;
  /** The game, as it was loaded for the run that is shown. */
  readonly game: Game<State>;
  /** In order of their ticks. */
  readonly markers: readonly Marker[];
  /** What the file says about itself, such as the seed. */
  readonly header: Header;
  /** How this build differs from the recorded one. */
  readonly changed: readonly Change[];
  /** Undefined until it is done. */
  readonly verdict: Verdict | undefined;
  /** Runs one tick, unless it is done. */
  step(): void;
  /**
   * Goes to a tick, in silence, or as near to it as the recording replays. If it is aborted, or
   * another seek begins, it resolves at whatever tick it has reached.
   */
  seek(tick: number, options?: SeekOptions): Promise<void>;
  /** Calls the game's `draw`, with a null canvas if none is given. */
  draw(canvas?: HTMLCanvasElement, alpha?: number): void;
  /** Of the state and the generators, as 16 hex digits. `run.hash()` gave the same at this tick. */
  hash(): string;
  /** This tick as bytes, for `record(game, { from })` in any process or engine. */
  snapshot(): Uint8Array<ArrayBuffer>;
  /** What the game's `result` gives at this tick. */
  result(): unknown;
  /** Silences it, and frees its snapshots and states. It cannot step or seek after that. */
  dispose(): void;
}

/** Opens a recording at tick 0. Throws if the file cannot be played with this game. */
export async function play<State>(
  game: GameSource<State>,
  bytes: Uint8Array,
  options: PlayOptions = {},
): Promise<Replay<State>> {
  const { snapshotBytes, audio } = options;
  if (snapshotBytes !== undefined && !(snapshotBytes >= 0)) {
    const given = show(snapshotBytes);
    throw new RetickError('usage', `snapshotBytes must be a number from 0 up, not ${given}.`, {
      argument: 'snapshotBytes',
    });
  }
  const open = (): Promise<Playback> => Playback.open(game, bytes, options);
  const seeker = new Seeker(await open(), open, snapshotBytes);
  seeker.setSpeaker((audio ?? webSpeaker(seeker.viewer.simulation.game.sounds)) || undefined);
  seeker.playTo(seeker.firstTick);
  return replayOf(seeker);
}

function replayOf<State>(seeker: Seeker): Replay<State> {
  const { header, changed, reader } = seeker.viewer;
  let markers: Marker[] | undefined;
  return {
    header,
    changed,
    length: Math.max(0, reader.lastTick),
    get tick() {
      return seeker.tick;
    },
    get done() {
      return seeker.verdict !== undefined;
    },
    get verdict() {
      return seeker.verdict;
    },
    get state() {
      return seeker.viewer.simulation.state as State;
    },
    get game() {
      return seeker.viewer.simulation.game;
    },
    get markers() {
      if (markers) return markers;
      const found: Marker[] = [];
      for (const { tick, entries } of reader.records()) {
        for (const { kind, name } of entries) if (isMarker(kind)) found.push({ name, tick });
      }
      markers = found;
      return found;
    },
    step: () => seeker.playTo(seeker.tick + 1),
    async seek(tick, options) {
      if (typeof tick === 'number' && !Number.isNaN(tick)) return seeker.seek(tick, options);
      throw new RetickError('usage', `seek() takes a tick, not ${show(tick)}.`, {
        argument: 'tick',
      });
    },
    draw: (canvas, alpha) => seeker.viewer.simulation.draw(canvas, alpha),
    hash: () => digestToHex(seeker.viewer.simulation.hash('peerHash')),
    snapshot() {
      if (seeker.viewer.simulation.state !== undefined)
        return portableSnapshot(seeker.viewer.simulation);
      throw new RetickError('invalid-call', 'The replay has no state to take a snapshot of.', {
        method: 'snapshot',
      });
    },
    result: () => seeker.viewer.simulation.result(),
    dispose: () => seeker.dispose(),
  };
}
