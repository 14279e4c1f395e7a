import { type Entry, splitEntry } from '../format/entries.ts';
import { RetickError } from '../format/errors.ts';
import { RecordingReader } from '../format/recording-reader.ts';
import { RecordingWriter } from '../format/recording-writer.ts';
import { FORMAT_VERSION } from '../format/versions.ts';
import { EMPTY_DIGEST } from '../state/digest.ts';
import { flatten, type Token } from '../state/flat-tree.ts';
import { toStateTree } from '../state/tree.ts';
import type { GameSource } from './game.ts';
import { Playback } from './playback.ts';
import { portableSnapshot } from './portable-snapshot.ts';
import { rerunModule } from './rerun-module.ts';
import type { Simulation } from './simulation.ts';
import { playedToEnd, type Stop } from './verdict.ts';

/**
 * The same play from `tick` on, as a file that starts from a snapshot. It is recorded anew, and is given
 * only if it ends in the very state that the whole file does.
 */
export async function trim(game: GameSource, bytes: Uint8Array, tick: number): Promise<Uint8Array> {
  const recording = new RecordingReader(bytes);
  const { header, firstTick } = recording;
  const whole = await Playback.open(game, recording, { local: header.local });
  let snapshot: Uint8Array | undefined;
  let facts: Entry[] = [];
  while (!whole.stop) {
    whole.step();
    if (whole.tick !== tick || (whole.stop && (whole.stop as Stop).status !== 'match')) continue;
    snapshot = portableSnapshot(whole.simulation, false);
    facts = whole.journal.facts.all();
  }
  const { status, tick: lastTick, message } = whole.stop;
  if (!playedToEnd(status) || !snapshot) {
    throw new RetickError(
      'diverged',
      `It does not replay past tick ${lastTick}, so it cannot be cut there. ${message}`,
    );
  }
  // This draft has no true checks. The rerun takes only its entries.
  const writer = new RecordingWriter({ ...header, formatVersion: FORMAT_VERSION }, undefined, {
    tick,
    running: EMPTY_DIGEST,
    snapshot,
  });
  for (const record of recording.records()) {
    if (record.tick === firstTick)
      writer.addTick([...facts, ...record.entries].map(splitEntry), EMPTY_DIGEST);
    else if (record.tick > tick) writer.addTick(record.entries.map(splitEntry), EMPTY_DIGEST);
  }
  const stateOf = ({ state, game }: Simulation): Token[] => flatten(toStateTree(state, game));
  let end: Token[] | undefined;
  const isOver = (simulation: Simulation): boolean => {
    if (simulation.tick === lastTick) end = stateOf(simulation);
    return false;
  };
  const outcome = await rerunModule(game, new RecordingReader(writer.bytes(undefined)), { isOver });
  const expected = status === 'crashed' ? [] : stateOf(whole.simulation);
  whole.dispose();
  const endsAlike =
    status === 'crashed'
      ? outcome.tick === lastTick
      : end?.length === expected.length && end.every((token, i) => Object.is(token, expected[i]));
  if (endsAlike && outcome.bytes && outcome.changes.length === 0) return outcome.bytes;
  throw new RetickError(
    'diverged',
    `From a snapshot of tick ${tick} the game goes otherwise, ` +
      'so it keeps something outside its state. "retick check" names that.',
  );
}
