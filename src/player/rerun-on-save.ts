import { show } from '../format/text.ts';
import type { RerunOutcome } from '../run/rerun-outcome.ts';
import { describeOutcome } from '../run/rerun-outcome.ts';
import { tickText } from './dom.ts';
import type { Notice } from './notices.ts';

// After an edit, the player loads again as a rerun, and returns to the tick that it was at.

export function isRerun(): boolean {
  return new URLSearchParams(location.search).has('rerun');
}

export function rerunAt(tick: number): void {
  const search = isRerun()
    ? location.search
    : `${location.search ? `${location.search}&` : '?'}rerun`;
  history.replaceState(null, '', `${search}#tick=${tick}`);
  location.reload();
}

export function outcomeNotice(outcome: RerunOutcome, actions?: Notice['actions']): Notice {
  const { status, result, tick = 0, fixed } = outcome;
  const lines = describeOutcome({ ...outcome, fixed: false });
  const detail = [...(result === undefined ? [] : [`Result: ${show(result)}`]), ...lines].join(
    '\n',
  );
  if (status === 'crashed')
    return { tone: 'bad', title: `Today's code crashes at ${tickText(tick)}`, detail };
  if (status === 'error')
    return { tone: 'bad', title: "Today's code cannot run this play", detail };
  if (status === 'changed')
    return {
      tone: 'warning',
      title: "The same play comes out otherwise on today's code",
      detail,
      actions,
    };
  return {
    tone: 'good',
    title: `The same play passes${fixed ? ', and the crash is gone' : " on today's code"}`,
    detail,
    actions,
  };
}
