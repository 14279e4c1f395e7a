// A match means little if no check had anything to compare.

import type { RecordingReader } from '../../../format/recording-reader.ts';
import { rulesOf } from '../../../format/versions.ts';
import { CRASH } from '../../../journal/journal.ts';
import {
  CHECK,
  FRAME,
  LATE,
  NOTHING_CHECKED,
  OFFSCREEN,
  SHARED_MEMORY,
  showsPlay,
  type Warning,
  WORKER,
} from '../../../page/runtime/schema.ts';
import { reject } from '../../../run/policy.ts';

const THREADED =
  'The game runs on threads that share memory, which a replay cannot repeat. Record a build without threads.';

/** Gives the warning for such a recording. A verifier rejects it if `strict`, or if its game may have run unrecorded. */
export function judgeUnchecked(
  recording: RecordingReader,
  warnings: readonly Warning[],
  { strict, verifies }: { strict?: boolean; verifies: boolean },
): string[] {
  if (!rulesOf(recording.header.formatVersion).checksAttributes) return [];
  const has = (wanted: string): boolean => warnings.some(({ topic }) => topic === wanted);
  // Its threads would wait for each other for ever.
  if (verifies && has(SHARED_MEMORY) && has(WORKER)) throw reject('checked', THREADED);
  // A page that hands its canvas to a worker still changes a few elements, and that is not its game.
  const isOffscreen = has(OFFSCREEN);
  const isPlay = (name: string): boolean =>
    isOffscreen ? /^(draws|watch)$/.test(name) : showsPlay(name);
  for (const { tick, entries } of recording.records()) {
    const tells = entries.some(
      ({ kind, name }) => kind === CRASH || (tick > 0 && kind === CHECK && isPlay(name)),
    );
    if (tells) return [];
  }
  const elsewhere = warnings.find(({ topic }) => [FRAME, WORKER, LATE].includes(topic));
  if (elsewhere && verifies) {
    throw reject('checked', `Nothing of this game was checked. ${elsewhere.message}`);
  }
  if (strict) throw reject('strict', NOTHING_CHECKED);
  return [NOTHING_CHECKED];
}
