import { RetickError } from '../format/errors.ts';
import type { Header } from '../format/header.ts';
import { show } from '../format/text.ts';
import { isMarker } from '../journal/journal.ts';
import type { Speaker } from '../sources/audio.ts';
import { webSpeaker } from '../sources/web-speaker.ts';
import { digestToHex, sameDigest } from '../state/digest.ts';
import type { Game, GameSource } from './game.ts';
import { HashLog } from './hash-log.ts';
import type { Instance } from './instance.ts';
import { Playback, type PlaybackOptions, type Stop } from './playback.ts';
import type { Snapshot } from './simulation.ts';
import type { Change, Verdict } from './verdict.ts';

export type Marker = { name: string; tick: number };

export type PlayOptions = PlaybackOptions & {
  /** `false` for silence. */
  audio?: Speaker | false;
};

/** A recording being played. It takes no input and touches no real storage. */
export interface Replay<State = unknown> {
  /** The last tick that ran: 0 after `setup`. */
  readonly tick: number;
  /** The recording's last tick. */
  readonly length: number;
  /** True at the end, and at a divergence or a crash. Seeking back makes it false again. */
  readonly done: boolean;
  /** Another object after a seek, so do not hold on to it. */
  readonly state: State;
  readonly game: Game<State>;
  readonly markers: readonly Marker[];
  readonly header: Header;
  /** How this build differs from the recorded one. */
  readonly changed: readonly Change[];
  /** Undefined until it is done. */
  readonly verdict: Verdict | undefined;
  /** Runs one tick, unless it is done. */
  step(): void;
  /** Goes to a tick, in silence, or as near to it as the recording replays. */
  seek(tick: number): Promise<void>;
  draw(canvas?: HTMLCanvasElement, alpha?: number): void;
  hash(): string;
  dispose(): void;
}

const SNAPSHOT_TICKS = 600;

/** Opens a recording at tick 0. Throws if the file cannot be played with this game. */
export async function play<State>(
  game: GameSource<State>,
  bytes: Uint8Array,
  options: PlayOptions = {},
): Promise<Replay<State>> {
  const playback = await Playback.open(game, bytes, options);
  const speaker = options.audio ?? webSpeaker(playback.simulation.game.sounds);
  return new Replayer<State>(playback, speaker || undefined);
}

export class Replayer<State> implements Replay<State> {
  private readonly playback: Playback;
  private readonly speaker: Speaker | undefined;
  /** Of the ticks that have been checked against the recording. */
  private readonly hashes = new HashLog();
  private snapshots: Snapshot[] = [];
  /** False once a restore has gone wrong: the game keeps something outside its state. */
  private snapshotsWork = true;
  /** A fresh instance, loaded before a restore because `step` cannot wait for one. */
  private spare: Instance | undefined;
  private restored = false;
  private knownMarkers: Marker[] | undefined;
  private knownVerdict: [Stop, Verdict] | undefined;

  constructor(playback: Playback, speaker: Speaker | undefined) {
    this.playback = playback;
    this.speaker = speaker;
    playback.simulation.voices.connect(speaker);
    this.step();
  }

  get tick(): number {
    return Math.max(0, this.playback.tick);
  }

  get length(): number {
    return Math.max(0, this.playback.reader.lastTick);
  }

  get done(): boolean {
    return this.playback.stop !== undefined;
  }

  get state(): State {
    return this.playback.simulation.state as State;
  }

  get game(): Game<State> {
    return this.playback.simulation.game;
  }

  get header(): Header {
    return this.playback.header;
  }

  get changed(): readonly Change[] {
    return this.playback.changed;
  }

  get markers(): readonly Marker[] {
    if (this.knownMarkers) return this.knownMarkers;
    const markers: Marker[] = [];
    for (const { tick, entries } of this.playback.reader.records()) {
      for (const { kind, name } of entries) if (isMarker(kind)) markers.push({ name, tick });
    }
    this.knownMarkers = markers;
    return markers;
  }

  get verdict(): Verdict | undefined {
    const { stop } = this.playback;
    if (!stop) return undefined;
    if (this.knownVerdict?.[0] !== stop) this.knownVerdict = [stop, this.playback.verdict(stop)];
    return this.knownVerdict[1];
  }

  step(): void {
    if (!this.done) this.runTo(this.playback.tick + 1);
  }

  async seek(tick: number): Promise<void> {
    if (typeof tick !== 'number' || Number.isNaN(tick)) {
      throw new RetickError('usage', `seek() takes a tick, not ${show(tick)}.`);
    }
    const { playback } = this;
    const target = Math.max(0, Math.min(Math.floor(tick), this.length));
    const snapshot = this.snapshots.findLast((each) => each.tick <= target);
    const back = target < playback.tick;
    const jump = back || (snapshot && snapshot.tick > playback.tick && !this.done);
    if (jump) this.spare ??= await playback.loadInstance();
    playback.simulation.voices.connect(undefined);
    if (jump && !(snapshot && this.restore(snapshot))) this.restart();
    this.runTo(target);
    playback.simulation.voices.connect(this.speaker);
  }

  draw(canvas?: HTMLCanvasElement, alpha?: number): void {
    this.playback.simulation.draw(canvas, alpha);
  }

  hash(): string {
    return digestToHex(this.playback.simulation.hash());
  }

  dispose(): void {
    this.snapshots = [];
    this.playback.dispose();
  }

  private runTo(target: number): void {
    if (this.tryRunTo(target) || !this.restored) return;
    this.snapshotsWork = false;
    this.snapshots = [];
    this.restart();
    this.tryRunTo(target);
    this.playback.simulation.voices.connect(this.speaker);
  }

  /** False if the run went wrong, which a restore may be to blame for. */
  private tryRunTo(target: number): boolean {
    const { playback, hashes } = this;
    while (playback.tick < target && !playback.stop) {
      if (playback.tick < hashes.lastTick) playback.advance();
      else this.runNewTick();
    }
    if (playback.stop) return playback.stop.status !== 'diverged';
    if (playback.tick === playback.reader.lastTick) playback.stop = playback.atEnd();
    if (sameDigest(playback.hashNow(), hashes.at(playback.tick))) return true;
    const message = 'The state differs from when this tick was first replayed.';
    playback.stop = { status: 'diverged', tick: playback.tick, message };
    return false;
  }

  private runNewTick(): void {
    const { playback } = this;
    const { running } = playback;
    playback.step();
    if (
      playback.stop &&
      playback.stop.status !== 'match' &&
      playback.stop.status !== 'incomplete'
    ) {
      playback.running = running;
      return;
    }
    this.hashes.push(playback.hashNow());
    if (this.snapshotsWork && playback.tick % SNAPSHOT_TICKS === 0) {
      this.snapshots.push(playback.simulation.snapshot());
    }
  }

  private restore(snapshot: Snapshot): boolean {
    this.playback.simulation.restore(snapshot);
    this.playback.stop = undefined;
    this.playback.lastHash = undefined;
    this.restored = true;
    return true;
  }

  private restart(): void {
    const { playback } = this;
    const { running } = playback;
    playback.restart(this.spare as Instance);
    playback.running = running;
    this.spare = undefined;
    this.restored = false;
  }
}
