import type { Entry } from '../../format/entries.ts';
import type { Change } from '../../format/errors.ts';
import { RecordingReader } from '../../format/recording-reader.ts';
import { INPUT } from '../../journal/journal.ts';
import type { Game, GameSource } from '../../run/game.ts';
import { Playback } from '../../run/playback.ts';
import type { Verdict } from '../../run/verdict.ts';
import { screenOf } from '../../run/view.ts';
import type { Speaker } from '../../sources/audio.ts';
import { realNow } from '../../sources/event-loop.ts';
import { webSpeaker } from '../../sources/web-speaker.ts';
import { element } from '../dom.ts';
import type { PlayerReplay, Seek, Size } from '../replay.ts';
import { LookAheadSeeker } from './look-ahead-seeker.ts';

/** A module game's recording, on a canvas. */
export class ModuleReplay implements PlayerReplay {
  readonly recording: RecordingReader;
  readonly size: Size;
  readonly blank: boolean;
  readonly changed: readonly Change[];
  readonly seeker: LookAheadSeeker;
  /** Gives a fresh run of this recording, before tick 0. */
  readonly openRun: () => Promise<Playback>;
  private readonly screen: HTMLElement;
  private readonly speaker: Speaker | undefined;
  private drawn: { game: Game; canvas: HTMLCanvasElement } | undefined;
  private drawFailed = false;

  /** It is seen as the recorder saw it, unless `local` is given. */
  static async open(
    game: GameSource,
    bytes: Uint8Array,
    screen: HTMLElement,
    local: unknown,
  ): Promise<ModuleReplay> {
    const recording = new RecordingReader(bytes);
    const options = { local: local === undefined ? recording.header.local : local };
    const openRun = (): Promise<Playback> => Playback.open(game, bytes, options);
    return new ModuleReplay(recording, await openRun(), openRun, screen);
  }

  private constructor(
    recording: RecordingReader,
    first: Playback,
    openRun: () => Promise<Playback>,
    screen: HTMLElement,
  ) {
    this.recording = recording;
    this.openRun = openRun;
    this.screen = screen;
    this.size = screenOf(first.simulation.game);
    this.blank = !first.simulation.game.draw;
    this.changed = first.changed;
    this.speaker = webSpeaker(first.simulation.game.sounds);
    this.seeker = new LookAheadSeeker(first, openRun);
    this.seeker.playTo(0);
  }

  get tick(): number {
    return this.seeker.tick;
  }

  get state(): unknown {
    return this.seeker.viewer.simulation.state;
  }

  get verdict(): Verdict | undefined {
    return this.seeker.verdict;
  }

  get thrown(): unknown {
    return this.seeker.thrown;
  }

  get checkedTick(): number {
    return this.seeker.lastGoodTick;
  }

  get divergedTick(): number | undefined {
    return this.seeker.divergedTick;
  }

  timeOf(tick: number): number {
    return (tick * 1000) / this.recording.header.ticksPerSecond;
  }

  isInput({ kind }: Entry): boolean {
    return kind === INPUT;
  }

  describe(value: object): unknown {
    const types = Object.values(this.seeker.viewer.simulation.game.types ?? {});
    const type = types.find((each) => value instanceof each.class);
    return type ? (type.explain ?? type.describe ?? type.save).call(type, value) : value;
  }

  playTo(tick: number, budgetMs: number): void {
    this.seeker.playTo(tick, realNow() + budgetMs);
  }

  seek(tick: number, seek: Seek): Promise<void> {
    return this.seeker.seek(tick, seek);
  }

  async lookAhead(budgetMs: number): Promise<boolean> {
    return this.seeker.lookAhead(budgetMs);
  }

  goOnUnchecked(): Promise<void> {
    return this.seeker.dropChecks();
  }

  setAudible(audible: boolean): void {
    this.seeker.setSpeaker(audible ? this.speaker : undefined);
  }

  /** Only the first failure is thrown, so that the viewer can play on past it. */
  draw(alpha: number): void {
    const { simulation } = this.seeker.viewer;
    if (simulation.state === undefined) return;
    // Another instance may want another kind of context, or expect an unused one.
    if (this.drawn?.game !== simulation.game) {
      this.drawn = { game: simulation.game, canvas: element('canvas', this.size) };
      this.screen.replaceChildren(this.drawn.canvas);
    }
    try {
      simulation.draw(this.drawn.canvas, alpha);
    } catch (error) {
      if (this.drawFailed || this.verdict) return;
      this.drawFailed = true;
      throw error;
    }
  }

  dispose(): void {
    this.seeker.dispose();
  }
}
