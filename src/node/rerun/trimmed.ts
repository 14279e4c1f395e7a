import { RecordingReader } from '../../format/recording-reader.ts';
import { trim } from '../../run/trim.ts';
import { bundleFor, loaderFor } from '../build/load-bundle.ts';
import { bundleOf, type GameDriver } from '../driver/driver.ts';

/** A module game's recording from that tick on. One that starts no earlier stays as it is. */
export async function trimmed(
  game: GameDriver,
  bytes: Uint8Array,
  tick: number,
): Promise<Uint8Array> {
  const { header, firstTick } = new RecordingReader(bytes);
  return tick <= firstTick
    ? bytes
    : trim(loaderFor(bundleFor(await bundleOf(game), header)), bytes, tick);
}
