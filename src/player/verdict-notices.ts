import { deserializeError } from '../format/error-data.ts';
import type { Change } from '../format/errors.ts';
import { messageOf } from '../format/errors.ts';
import { printable, show } from '../format/text.ts';
import type { RerunReport } from '../run/rerun-outcome.ts';
import { describeOutcome } from '../run/rerun-outcome.ts';
import type { Verdict } from '../run/verdict.ts';
import { versionNote } from '../run/verdict.ts';
import { type UploadSocket, withLocation } from '../upload/client.ts';
import { tickText } from './dom.ts';
import type { Notice } from './notices.ts';

// How a verdict, a rerun's outcome and a changed build are put to the viewer.

const NAMED_FILES = 3;

export function changesInWords(changes: readonly Change[]): string {
  const files = changes
    .filter(({ file }) => file !== '(version)')
    .map(({ file }) => printable(file, 80));
  if (files.length === 0) return versionNote(changes) ?? '';
  const others = files.length - NAMED_FILES;
  const names = files.slice(0, NAMED_FILES).join(', ') + (others > 0 ? ` and ${others} more` : '');
  return `${names} ${files.length === 1 ? 'has' : 'have'} been edited since this was recorded.`;
}

/** `isPassed` once the viewer has gone on past a divergence. */
export function verdictNotice(verdict: Verdict, isPassed: boolean): Notice {
  const { status, tick = 0, message, result, findings = [], changed = [] } = verdict;
  const outcome = result === undefined ? undefined : `Result: ${show(result)}`;
  const warnings = findings.map((finding) => finding.message);
  const lines = status === 'match' ? [outcome, ...warnings] : [message, outcome];
  if (status === 'diverged' && changed.length > 0) {
    lines.unshift(`${changesInWords(changed)} From here on, the same input leads to another game.`);
  }
  const detail = lines.filter(Boolean).join('\n');
  const at = tickText(tick);
  if (status === 'match' && warnings.length > 0) {
    return { tone: 'warning', title: 'The replay matches, with warnings', detail };
  }
  if (status === 'match') return { tone: 'good', title: 'The replay matches', detail };
  if (status === 'incomplete') return { tone: 'warning', title: `Cut short at ${at}`, detail };
  if (status === 'crashed') return { tone: 'bad', title: `The game crashed at ${at}`, detail };
  if (status !== 'diverged') return { tone: 'bad', title: `Cannot play ${at}`, detail };
  return isPassed
    ? { tone: 'warning', title: `Played unchecked since it diverged at ${at}`, detail }
    : { tone: 'bad', title: `The replay diverged at ${at}`, detail };
}

export async function outcomeNotice(
  outcome: RerunReport,
  actions?: Notice['actions'],
): Promise<Notice> {
  const { status, result, tick = 0, fixed, thrown } = outcome;
  const message =
    outcome.message && (await withLocation(outcome.message, thrown && deserializeError(thrown)));
  const lines = describeOutcome({ ...outcome, message, fixed: false });
  const detail = [...(result === undefined ? [] : [`Result: ${show(result)}`]), ...lines].join(
    '\n',
  );
  if (status === 'crashed')
    return { tone: 'bad', title: `Today's code crashes at ${tickText(tick)}`, detail };
  if (status === 'error')
    return { tone: 'bad', title: "Today's code cannot run this play", detail };
  if (status === 'changed') {
    return {
      tone: 'warning',
      title: "The same play comes out otherwise on today's code",
      detail,
      actions,
    };
  }
  const title = `The same play passes${fixed ? ', and the crash is gone' : " on today's code"}`;
  return { tone: 'good', title, detail, actions };
}

/** What went wrong may only be that nothing serves the game any more. */
export function failureNotice(
  title: string,
  error: unknown,
  server: UploadSocket | undefined,
): Notice {
  if (!server?.ended) return { tone: 'bad', title, detail: messageOf(error) };
  const detail = `Start it again, and reload this page.\n${messageOf(error)}`;
  return { tone: 'bad', title: 'The retick command has ended', detail };
}
