import { RetickError } from '../format/errors.ts';
import { checkHeaderFields, type Header } from '../format/header.ts';
import type { Locate } from '../format/source-location.ts';
import { show } from '../format/text.ts';
import type { GameAudio, Sound } from '../sources/audio.ts';
import type { Clock } from '../sources/clock.ts';
import type { Input } from '../sources/input.ts';
import type { Random } from '../sources/random.ts';
import type { GameFiles, GameStorage } from '../sources/storage.ts';
import type { StateTypes } from '../state/kinds.ts';
import { isPattern } from '../state/path-patterns.ts';

// biome-ignore lint/suspicious/noExplicitAny: a game that states no type may use its data freely
type Untyped = any;

/** A game's only window on the world. Every member throws outside `setup` and `update`. */
export interface Context<Params = Untyped, Local = Untyped> {
  /** 0 in `setup`, then 1, 2 and so on. */
  readonly tick: number;
  /** Plain data fixed at the start, and stored in the recording. */
  readonly params: Params;
  /** Data of this viewer's, such as the local player. It must never change the state. */
  readonly local: Local;
  /** This tick's events, in order. */
  readonly inputs: readonly Input[];
  /** The seeded generator, and its named streams. */
  readonly random: Random;
  /** The game's own time, which follows from the start time and the tick. */
  readonly clock: Clock;
  /** Saved data by key. A replay gets what the recorder read, and writes nothing. */
  readonly storage: GameStorage;
  /** Named files, on the same terms as `storage`. */
  readonly files: GameFiles;
  /** Plays the game's `sounds`. */
  readonly audio: GameAudio;
  /** Calls `read` when recording, and returns the plain data that it gave when replaying. */
  sync<Value>(label: string, read: () => Value): Value;
  /** Runs `body` outside the tick, when recording only. Its outcome arrives as an input. */
  task(label: string, body: () => unknown): void;
  /** The replay diverges here unless it has the same plain data. */
  assert(label: string, value: unknown): void;
  /** Names this tick as a place to jump to. */
  marker(name: string): void;
}

/** What `draw` draws on. */
export interface View<Local = Untyped> {
  /** Of the size of the game's `screen`. With no display, it takes any call and draws nothing. */
  readonly canvas: HTMLCanvasElement;
  /** Made on first use, so a game that wants WebGL can ask `canvas` for that instead. */
  readonly context: CanvasRenderingContext2D;
  /** How far the display is from this tick to the next, from 0 to 1. */
  readonly alpha: number;
  /** The same as `ctx.local`. */
  readonly local: Local;
}

/** A game whose logic is `setup` and `update`, and whose state is one tree. */
export interface Game<State = Untyped, Assets = Untyped, Params = Untyped, Local = Untyped> {
  /** A recording plays only with a game of the same name: `game` unless given. */
  name?: string;
  /** Stored in each recording. A replay with another version gets a warning. */
  version?: string;
  /** 60 unless given. */
  ticksPerSecond?: number;
  /** The size of the canvas, and the units of the pointer: 800 by 600 unless given. */
  screen?: {
    /** In pixels. */
    width: number;
    /** In pixels. */
    height: number;
  };
  /** What `ctx.audio` can play, by name. */
  sounds?: Readonly<Record<string, Sound>>;
  /** Runs natively before `setup`. What it returns is neither hashed nor journaled. */
  load?(): Assets | Promise<Assets>;
  /** Tick 0. */
  setup(ctx: Context<Params, Local>, assets: Assets): State;
  /** Each later tick. It changes the state in place, and must be synchronous. */
  update(state: State, ctx: Context<Params, Local>): void;
  /** Runs any number of times between ticks, or never, so it must change nothing. */
  draw?(state: State, view: View<Local>): void;
  /** What a verifier reports, such as the score. */
  result?(state: State): unknown;
  /** Paths such as `units[*].sprite` that are not hashed or compared. Snapshots keep them. */
  ignore?: readonly string[];
  /** Paths of large parts that never change: they are hashed once, and snapshots share them. */
  constant?: readonly string[];
  /**
   * The game's own summary of its state.
   * It is checked on each tick, and the whole state only now and then.
   */
  checksum?(state: State): unknown;
  /**
   * How to hash and copy objects whose insides retick cannot see, and the classes
   * that a snapshot may hold.
   */
  types?: StateTypes;
  /** A library's module state, swapped in around each step so that runs do not share it. */
  globals?: {
    /** Gives the library's state as it is now. It may hold anything that the game's state may. */
    save(): Untyped;
    /** Puts back what `save` gave. */
    restore(saved: Untyped): void;
  };
}

/**
 * What a bundler knows of a game: under BUILD on the game, its loader, its `update`
 * or `globalThis`.
 */
export type Build = {
  /** A fingerprint for each file, by its path from the game's folder. */
  files: Record<string, string>;
  lowered: boolean;
  locate?: Locate;
  /** All of the game's code, if a bundler has it. */
  source?(): string;
};
export const BUILD: unique symbol = Symbol.for('retick.build');

/** A game, or a function that loads one: it may return the game or a module that exports it. */
export type GameSource<State = Untyped> =
  | Game<State>
  | (() =>
      | Game<State>
      | { default: Game<State> }
      | Promise<Game<State> | { default: Game<State> }>);

/** Adds types, and does nothing else: a plain object works as well. */
export function defineGame<State, Assets = undefined, Params = Untyped, Local = Untyped>(
  game: Game<State, Assets, Params, Local>,
): Game<State, Assets, Params, Local> {
  return game;
}

export function buildOf(...holders: object[]): Build {
  const holder = [...holders, globalThis].find((each) => BUILD in each);
  return holder ? (Reflect.get(holder, BUILD) as Build) : { files: {}, lowered: false };
}

/** The fields of a header that come from the game. */
export type GameIdentity = Pick<Header, 'name' | 'version' | 'ticksPerSecond'>;

export function identityOf({
  name = 'game',
  version = '',
  ticksPerSecond = 60,
}: Game): GameIdentity {
  return { name, version, ticksPerSecond };
}

/** Takes a game, or the module whose default export it is. */
export function checkGame(loaded: unknown): Game {
  const game = (loaded as { default?: Game } | undefined)?.default ?? (loaded as Game | undefined);
  if (typeof game?.setup !== 'function' || typeof game.update !== 'function') {
    throw new RetickError(
      'invalid-game',
      'A game needs the functions `setup` and `update`, and a module exports it as its default. ' +
        `This is ${show(game, 100)}.`,
      { member: typeof game?.setup === 'function' ? 'update' : 'setup' },
    );
  }
  checkHeaderFields(identityOf(game));
  const { screen } = game;
  if (screen && !(screen.width > 0 && screen.height > 0)) {
    throw new RetickError(
      'invalid-game',
      `screen needs a \`width\` and a \`height\`, not ${show(screen)}.`,
      { member: 'screen' },
    );
  }
  for (const [name, sound] of Object.entries(game.sounds ?? {})) {
    if (Number.isFinite(sound?.durationMs) && sound.durationMs >= 0) continue;
    throw new RetickError(
      'invalid-game',
      `The sound ${show(name)} needs a \`durationMs\` from 0 up.`,
      { member: 'sounds' },
    );
  }
  for (const member of ['ignore', 'constant'] as const) {
    const paths: unknown = game[member] ?? [];
    if (Array.isArray(paths) && paths.every(isPattern)) continue;
    const message = `\`${member}\` is a list of paths such as ['units[*].sprite'], not ${show(paths)}.`;
    throw new RetickError('invalid-game', message, { member });
  }
  if (game.checksum !== undefined && typeof game.checksum !== 'function') {
    const message = `\`checksum\` is a function of the state, not ${show(game.checksum)}.`;
    throw new RetickError('invalid-game', message, { member: 'checksum' });
  }
  for (const [name, type] of Object.entries(game.types ?? {})) {
    const isOnlyNamed = Object.keys(type ?? {}).every((key) => key === 'class');
    const needed = isOnlyNamed ? [type?.class] : [type.class, type.save, type.restore];
    if (needed.every((part) => typeof part === 'function')) continue;
    throw new RetickError(
      'invalid-game',
      `The type ${show(name)} needs \`class\`, \`save\` and \`restore\`, or only \`class\`.`,
      { member: 'types' },
    );
  }
  return game;
}
