import type { Cause, Diagnosis } from '../../diagnose/diagnosis.ts';
import { shrink } from '../../diagnose/shrink.ts';
import { readHeader } from '../../format/header.ts';
import { formatLocation } from '../../format/source-location.ts';
import { playedToEnd } from '../../run/verdict.ts';
import type { GameDriver, TracerOptions } from '../driver/driver.ts';
import { shownPath } from '../files/paths.ts';
import { driverFor } from '../games/open-game.ts';
import { Pool } from '../verify/pool/pool.ts';
import { DEFAULT_LIMITS } from '../verify/pool/protocol.ts';
import { type Edit, Edits, lineByLine } from './edits.ts';

type Blame = { game: GameDriver; older: GameDriver; bytes: Uint8Array } & TracerOptions;

/** One check has 8 bits, so a build is taken a little past the tick. */
const CONFIRMING_TICKS = 3;

/** Gives the finding about two builds its edited line: the fewest edits whose undoing gets past the divergence. */
export async function blameEdit(diagnosis: Diagnosis, request: Blame): Promise<void> {
  const { game, older, bytes, say, tickTimeout, local } = request;
  const finding: Cause | undefined = diagnosis.findings?.find(({ kind }) => kind === 'build');
  if (!finding || !diagnosis.reproduced) return;
  const header = readHeader(bytes);
  const edits = new Edits(await older.sources(header), await game.sources(header));
  const tick = Math.max(diagnosis.tick ?? 0, diagnosis.ticks);
  const engine = request.engines?.[0] ?? game.defaultEngine;
  const endsDivergence = async (undone: Edit[]): Promise<boolean> => {
    say(`Undoing ${undone.length} of the edits`);
    // An archived build comes bundled, which would leave the edits in.
    const mixed = await driverFor({
      ...game.spec,
      bundle: undefined,
      overlay: edits.undoing(undone),
    });
    const limits = { ...DEFAULT_LIMITS, tickTimeout };
    const pool = new Pool({ game: mixed, jobs: 1, limits }, engine);
    const verdict = await pool
      .verifyUntil(bytes, { local }, tick + CONFIRMING_TICKS)
      .finally(() => pool.close());
    return playedToEnd(verdict.status) || (verdict.status === 'diverged' && verdict.tick > tick);
  };
  if (edits.all.length === 0 || !(await endsDivergence(edits.all))) {
    diagnosis.notes?.push(
      "Undoing every edit to the game's own text files does not end it. Look at its packages and assets.",
    );
    return;
  }
  const lines = await shrink(
    (await shrink(edits.all, endsDivergence)).flatMap(lineByLine),
    endsDivergence,
  );
  const [changedAt, ...alsoChangedAt] = lines.map(({ file, at }) => ({
    file: shownPath(file),
    line: at + 1,
  }));
  const what = lines[0].added.length > 0 ? 'An edit' : 'Code that was removed before this line';
  const message = `${what} makes the two builds differ from tick ${finding.tick} on: ${formatLocation(changedAt)}.`;
  Object.assign(finding, { message, proven: true, changedAt, alsoChangedAt });
}
