import type { SourceLocation } from '../format/source-location.ts';
import type { Game } from '../run/game.ts';
import type { Evaluator } from './query.ts';

// What a game in another language offers in place of instrumented JavaScript.

export const INTERPRETER: unique symbol = Symbol.for('retick.interpreter');

/** One value that the game keeps, such as `cursor` or `cache.sizes[2]`. */
export type Variable = {
  name: string;
  /** The name of the variable or the global that leads to it. */
  root: string;
  /** Plain data, or the name of a type in angle brackets. */
  value: unknown;
  /** For a field: the name of its table, and its key. */
  parent?: string;
  key?: unknown;
};

/** It looks into the run of its game that moved last. Lines are from the game's folder. */
export interface Interpreter {
  evaluator(expression: string): Evaluator;
  /** The expression for a path of the state, as a diff gives it. */
  expressionOf(path: string): string;
  /** Calls back after each stretch of a line has run, until it is given no listener. */
  afterEachLine(listener: ((line: SourceLocation) => void) | undefined): void;
  /** The state, the globals, and the locals that functions keep. */
  variables(): Variable[];
  assign(variables: readonly Variable[]): void;
  /** Notes all that lies outside the state now. `resetOutside` puts that back. */
  noteOutside(): void;
  resetOutside(): void;
  /** Before `setup`: gives keys in another order to each loop at a line that passes. */
  reorderKeys(passes: (line: SourceLocation) => boolean): void;
}

export function interpreterOf(game: Game): Interpreter | undefined {
  return Reflect.get(game, INTERPRETER);
}
