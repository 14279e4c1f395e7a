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
  showsPlay,
  type Warning,
  WORKER,
} from '../../../page/runtime/schema.ts';
import { reject } from '../../../run/policy.ts';

/** Gives the warning for such a recording. A verifier rejects it if `strict`, or if its game may have run unrecorded. */
export function judgeUnchecked(
  recording: RecordingReader,
  warnings: readonly Warning[],
  { strict, verifies }: { strict?: boolean; verifies: boolean },
): string[] {
  if (!rulesOf(recording.header.formatVersion).checksAttributes) return [];
  // A page that hands its canvas to a worker still changes a few elements, and that is not its game.
  const isOffscreen = warnings.some(({ topic }) => topic === OFFSCREEN);
  const isPlay = (name: string): boolean =>
    isOffscreen ? /^(draws|watch)$/.test(name) : showsPlay(name);
  for (const { tick, entries } of recording.records()) {
    const tells = entries.some(
      ({ kind, name }) => kind === CRASH || (tick > 0 && kind === CHECK && isPlay(name)),
    );
    if (tells) return [];
  }
  const elsewhere = warnings.find(({ topic }) => [FRAME, WORKER, LATE].includes(topic));
  if (elsewhere && verifies)
    throw reject('checked', `Nothing of this game was checked. ${elsewhere.message}`);
  if (strict) throw reject('strict', NOTHING_CHECKED);
  return [NOTHING_CHECKED];
}
