import type { Change } from '../format/errors.ts';
import { RecordingReader } from '../format/recording-reader.ts';
import type { GameSource } from './game.ts';
import type { VerifyOptions } from './playback.ts';
import { localReplayer, type Replayer } from './session.ts';
import { failedVerdict, stoppedVerdict, type Verdict } from './verdict.ts';

/** Called and awaited before the first tick, if the build differs. */
export type OnChanged = (changed: readonly Change[]) => unknown;

type VerifyListeners = {
  onChanged?: OnChanged;
  onTick?(tick: number): void;
  /** A replay that gets past this tick ends as `incomplete`. */
  until?: number;
};

/** Replays a recording to its end with no screen. Whatever the file holds, this gives a verdict. */
export function verify(
  game: GameSource,
  bytes: Uint8Array,
  options: VerifyOptions = {},
): Promise<Verdict> {
  return verifyWith(localReplayer(game), bytes, options);
}

export async function verifyWith(
  replayer: Replayer,
  bytes: Uint8Array,
  options: VerifyOptions,
  { onChanged, onTick, until = Number.MAX_SAFE_INTEGER }: VerifyListeners = {},
): Promise<Verdict> {
  let recording: RecordingReader | undefined;
  try {
    recording = new RecordingReader(bytes);
    const session = await replayer.open(recording, options);
    if (session.changed.length > 0) await onChanged?.(session.changed);
    const verdict = await session.runTo(until, onTick);
    session.close();
    return verdict ?? stoppedVerdict(until);
  } catch (error) {
    const at = replayer.locate(error);
    return failedVerdict(error, recording?.header, at && { ...at, phase: 'module' });
  }
}
