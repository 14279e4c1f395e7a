import { FileReader } from '../format/file-reader.ts';
import { buildOf, type GameSource } from './game.ts';
import { Playback, type PlaybackOptions } from './playback.ts';
import { failedVerdict, type Verdict } from './verdict.ts';

export type VerifyOptions = PlaybackOptions;

/** Replays a recording to its end with no screen. Whatever the file holds, this gives a verdict. */
export function verify(
  game: GameSource,
  bytes: Uint8Array,
  options: VerifyOptions = {},
): Promise<Verdict> {
  return verifyWith(game, bytes, options, () => {});
}

/** `onOpen` is awaited before the first tick, such as to warn of a changed build. */
export async function verifyWith(
  game: GameSource,
  bytes: Uint8Array,
  options: VerifyOptions,
  onOpen: (playback: Playback) => unknown,
  onTick?: (tick: number) => void,
): Promise<Verdict> {
  let reader: FileReader | undefined;
  try {
    reader = new FileReader(bytes);
    const playback = await Playback.open(game, reader, options);
    await onOpen(playback);
    while (!playback.stop) {
      playback.step();
      onTick?.(playback.tick);
    }
    const verdict = playback.verdict(playback.stop);
    playback.dispose();
    return verdict;
  } catch (error) {
    const at = typeof game === 'function' ? buildOf(game).locate?.(error) : undefined;
    const verdict = failedVerdict(error, reader?.header);
    return at ? { ...verdict, at: { ...at, phase: 'module' } } : verdict;
  }
}
