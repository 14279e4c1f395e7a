import { RetickError } from '../../format/errors.ts';
import type { Verdict } from '../../run/verdict.ts';
import type { BrowserEngine } from '../browsers/engines.ts';
import type { Target } from '../target.ts';

export type PageDiagnosis = {
  /** A second recording of the same play. */
  other?: Uint8Array;
  /** An older build of the page. */
  against?: Target;
  /** The browsers to try. All that are installed, unless given. */
  engines?: readonly BrowserEngine[];
  /** A line of progress. */
  say?(message: string): void;
};

/** Gives `differences` and `findings` for a recording that diverges, or else its plain verdict. */
export async function diagnosePage(
  _target: Target,
  _bytes: Uint8Array,
  _options: PageDiagnosis = {},
): Promise<Verdict> {
  throw new RetickError('usage', 'Page games are not built yet.');
}
