// A server project may leave the DOM out of its `lib`, and these types name a canvas.
/// <reference lib="dom" preserve="true" />
export { type Header, readHeader } from './format/header.ts';
export { attachInput } from './run/attach-input.ts';
export {
  type Context,
  defineGame,
  type Game,
  type GameSource,
  type SourceLocation as Place,
  type View,
} from './run/game.ts';
export { type Host, type RecordOptions, record } from './run/record.ts';
export type { Run } from './run/recorder.ts';
export { type PlayOptions, play, type Replay } from './run/replay.ts';
export type { Verdict } from './run/verdict.ts';
export { type VerifyOptions, verify } from './run/verify.ts';
export type { Sound } from './sources/audio.ts';
export type { Input, InputEvent } from './sources/input.ts';
export type { Random } from './sources/random.ts';
