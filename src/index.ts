// A server project may leave the DOM out of its `lib`, and these types name a canvas.
/// <reference lib="dom" preserve="true" />
export {
  type BuildProblem,
  type Change,
  type ErrorCode,
  type ErrorFields,
  RetickError,
} from './format/errors.ts';
export { type Header, readHeader } from './format/header.ts';
export type { SourceLocation, SourceLocation as Place } from './format/source-location.ts';
export type { Checks } from './journal/journal.ts';
export { attachInput } from './run/attach-input.ts';
export { type Context, defineGame, type Game, type GameSource, type View } from './run/game.ts';
export type { VerifyOptions } from './run/playback.ts';
export type { VerifyPolicy } from './run/policy.ts';
export { type Host, type RecordOptions, record } from './run/record.ts';
export { type Marker, type PlayOptions, play, type Replay } from './run/replay.ts';
export { type RerunOptions, rerun } from './run/rerun.ts';
export type { RerunChange, RerunOutcome } from './run/rerun-outcome.ts';
export type { Run } from './run/run.ts';
export type { SeekOptions } from './run/seeker.ts';
export type { Difference, Finding, Verdict, VerdictFields } from './run/verdict.ts';
export { createVerifier, type Verifier, type VerifierOptions } from './run/verifier.ts';
export { verify } from './run/verify.ts';
export type { GameAudio, Sound, SoundOptions, Speaker, Voice } from './sources/audio.ts';
export type { Clock, LocalTime } from './sources/clock.ts';
export type { Input, InputEvent, Modifiers, TaskOutcome } from './sources/input.ts';
export type { Random } from './sources/random.ts';
export type { Saves } from './sources/saves.ts';
export type { FilesHost, GameFiles, GameStorage, StorageHost } from './sources/storage.ts';
export type { TimeZone } from './sources/zone.ts';
export type { NamedClass, StateType, StateTypes } from './state/kinds.ts';
