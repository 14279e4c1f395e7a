import type { Entry } from '../../format/entries.ts';
import type { Change } from '../../format/errors.ts';
import { RecordingReader } from '../../format/recording-reader.ts';
import { INPUT } from '../../journal/journal.ts';
import { interpreterOf } from '../../query/interpreter.ts';
import type { Game } from '../../run/game.ts';
import { Playback } from '../../run/playback.ts';
import type { Verdict } from '../../run/verdict.ts';
import { screenOf } from '../../run/view.ts';
import type { Speaker } from '../../sources/audio.ts';
import { realNow } from '../../sources/event-loop.ts';
import { webSpeaker } from '../../sources/web-speaker.ts';
import { savedTypes } from '../../state/kinds.ts';
import { element } from '../dom.ts';
import type { PlayerReplay, Seek, Size } from '../replay.ts';
import type { RowNode } from '../state-rows.ts';
import { rowExpressionOf, rowPathOf } from '../state-rows.ts';
import type { GameCopies } from './game-copies.ts';
import { LookAheadSeeker } from './look-ahead-seeker.ts';
import { soundtrackOf } from './soundtrack.ts';

/** With `runsOnce` it takes no snapshots and does not look ahead, as a debugger needs it. */
type ReplayOptions = { local?: unknown; runsOnce?: boolean };

type OtherRuns = Pick<ModuleReplay, 'openRun' | 'ask'> & Pick<ReplayOptions, 'runsOnce'>;

/** A module game's recording, on a canvas. */
export class ModuleReplay implements PlayerReplay {
  readonly recording: RecordingReader;
  readonly size: Size;
  readonly blank: boolean;
  readonly changed: readonly Change[];
  readonly seeker: LookAheadSeeker;
  /** Gives a fresh run of this recording, before tick 0. */
  readonly openRun: () => Promise<Playback>;

  readonly lookAhead: PlayerReplay['lookAhead'];
  readonly hasSnapshots: boolean;
  readonly ask: PlayerReplay['ask'];
  private readonly screen: HTMLElement;
  private readonly speaker: Speaker | undefined;
  private drawn: { game: Game; canvas: HTMLCanvasElement } | undefined;
  private drawFailed = false;

  /** It is seen as the recorder saw it, unless `local` is given. */
  static async open(
    game: GameCopies,
    bytes: Uint8Array,
    screen: HTMLElement,
    { local, runsOnce }: ReplayOptions,
  ): Promise<ModuleReplay> {
    const recording = new RecordingReader(bytes);
    const options = { local: local === undefined ? recording.header.local : local };
    const openRun = (): Promise<Playback> => Playback.open(game.shown, bytes, options);
    const ask: PlayerReplay['ask'] = (query) =>
      game.ask(new RecordingReader(bytes), query, options);
    return new ModuleReplay(recording, await openRun(), screen, { openRun, ask, runsOnce });
  }

  private constructor(
    recording: RecordingReader,
    first: Playback,
    screen: HTMLElement,
    runs: OtherRuns,
  ) {
    const { openRun, runsOnce } = runs;
    this.recording = recording;
    this.openRun = openRun;
    this.ask = runs.ask;
    this.hasSnapshots = !runsOnce;
    this.lookAhead = runsOnce ? undefined : async (budgetMs) => this.seeker.lookAhead(budgetMs);
    this.screen = screen;
    this.size = screenOf(first.simulation.game);
    this.blank = !first.simulation.game.draw;
    this.changed = first.changed;
    this.speaker = webSpeaker(first.simulation.game.sounds);
    this.seeker = new LookAheadSeeker(first, openRun, runsOnce ? 0 : undefined);
    this.seeker.playTo(recording.firstTick);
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
    const { firstTick, header } = this.recording;
    return (Math.max(0, tick - firstTick) * 1000) / header.ticksPerSecond;
  }

  isInput({ kind }: Entry): boolean {
    return kind === INPUT;
  }

  describe(value: object): unknown {
    const types = savedTypes(this.seeker.viewer.simulation.game.types);
    const [, type] = types.find(([, each]) => value instanceof each.class) ?? [];
    return type ? (type.explain ?? type.describe ?? type.save).call(type, value) : value;
  }

  playTo(tick: number, budgetMs: number): void {
    this.seeker.playTo(tick, realNow() + budgetMs);
  }

  seek(tick: number, seek: Seek): Promise<void> {
    return this.seeker.seek(tick, seek);
  }

  readonly expressionOf = (row: RowNode): string =>
    interpreterOf(this.seeker.viewer.simulation.game)?.expressionOf(rowPathOf(row)) ??
    rowExpressionOf(row, 'state');

  soundtrack(from: number, to: number, lengthMs: number): AsyncIterable<Float32Array> | undefined {
    return this.speaker && soundtrackOf(this.openRun, from, to, lengthMs);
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
