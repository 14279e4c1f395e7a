import type { Header } from '../format/header.ts';
import type { InputEvent } from '../sources/input.ts';
import type { Game } from './game.ts';

/** A game being played and recorded. */
export interface Run<State = unknown> {
  /** The last tick that ran: 0 after `setup`. */
  readonly tick: number;
  /** What `setup` returned, as it is now. Only `update` may change it. */
  readonly state: State;
  /** The game, as it was loaded for this run. */
  readonly game: Game<State>;
  /** What the file says about itself, such as the seed. */
  readonly header: Header;
  /** True once it is finished, or the game has thrown. */
  readonly done: boolean;
  /** The present interval between checks: the header's, unless `checkBudget` has picked another. */
  readonly checkEvery: number;
  /** The event belongs to the next step. */
  input(event: InputEvent): void;
  /** Runs one tick. If the game throws, the tick and the error are stored and it is rethrown. */
  step(): void;
  /**
   * Goes back to just after `tick`, which must be the last final one or later. The ticks after it leave
   * the file, with their input. It needs the option `rollback`.
   */
  rollback(tick: number): Promise<void>;
  /** The present tick as bytes, for `record(game, { from })` in any process or engine. */
  snapshot(): Uint8Array<ArrayBuffer>;
  /** Calls the game's `draw`, with a null canvas if there is no canvas, and counts it in the file. */
  draw(canvas?: HTMLCanvasElement, alpha?: number): void;
  /** Of the state and the generators only, as 16 hex digits, for lockstep peers to compare. */
  hash(): string;
  /** What the game's `result` gives now. */
  result(): unknown;
  /** The recording up to the last final tick, as a whole file. Play can go on. */
  bytes(): Uint8Array<ArrayBuffer>;
  /** Ends the recording and returns it. */
  finish(): Uint8Array<ArrayBuffer>;
  /**
   * Ends the recording, and frees the state, such as a Lua VM or a physics world. After it,
   * `bytes` and `finish` still give the file, and `draw`, `hash` and `result` throw.
   */
  dispose(): void;
}
