// What a command needs in order to replay a recording, for any kind of game on any engine.

import type { Change } from '../format/errors.ts';
import type { RecordingReader } from '../format/recording-reader.ts';
import type { Locate } from '../format/source-location.ts';
import { type StateTree, toStateTree } from '../state/tree.ts';
import { buildOf, type GameSource } from './game.ts';
import { Playback, type VerifyOptions } from './playback.ts';
import { rerunModule } from './rerun-module.ts';
import { located, type RerunReport } from './rerun-outcome.ts';
import type { Verdict } from './verdict.ts';

/** One recording being replayed with no screen, from tick 0 forwards. */
export interface ReplaySession {
  /** How this build differs from the recorded one. */
  readonly changed: readonly Change[];
  /**
   * Runs up to `tick`, and gives the verdict if the replay cannot go on from there. `onTick` gets
   * the last tick that ran, at least once a second while the replay moves: silence means a hang.
   */
  runTo(tick: number, onTick?: (tick: number) => void): Promise<Verdict | undefined>;
  /** A module game's state, or a page's watched value, after the last tick that ran. */
  state(): Promise<StateTree>;
  close(): void;
}

/**
 * `onTick` is as for `runTo`. `until` is an expression that ends the rerun once it is true, which
 * only a command's replayer takes.
 */
export type RerunControl = { onTick?(tick: number): void; until?: string };

/** One build of a game on one engine. It replays one recording at a time, on a fresh instance. */
export interface Replayer {
  /** Throws if the recording cannot be played with this game, or breaks the policy. */
  open(recording: RecordingReader, options: VerifyOptions): Promise<ReplaySession>;
  /** Plays the recording's input on this build. */
  rerun(recording: RecordingReader, control?: RerunControl): Promise<RerunReport>;
  readonly locate: Locate;
  /** May be called while a session is running, even if the game hangs. */
  close(): Promise<void>;
}

/** Replays a module game in this very process or page. */
export function localReplayer(game: GameSource): Replayer {
  const locate: Locate = (error) =>
    typeof game === 'function' ? buildOf(game).locate?.(error) : undefined;
  return {
    open: async (recording, options) => sessionOf(await Playback.open(game, recording, options)),
    rerun: async (recording, control) =>
      located(await rerunModule(game, recording, control), locate),
    locate,
    close: async () => {},
  };
}

function sessionOf(playback: Playback): ReplaySession {
  return {
    changed: playback.changed,
    async runTo(tick, onTick) {
      while (playback.tick < tick && !playback.stop) {
        playback.step();
        onTick?.(playback.tick);
      }
      return playback.stop && playback.verdict(playback.stop);
    },
    state: async () => toStateTree(playback.simulation.state, playback.simulation.game),
    close: () => playback.dispose(),
  };
}
