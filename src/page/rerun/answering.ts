import { describeEntry } from '../../journal/journal.ts';
import type { Question, Wire } from '../runtime/runtime.ts';
import { DEV_CLIENT } from '../runtime/schema.ts';
import type { TaskPlan } from '../runtime/tick-plan.ts';
import type { RecordedAnswers } from './recorded-answers.ts';

// Where a rerun's answer comes from: the recording, this browser, or nowhere.

/** The task that asks. */
export type Asker = {
  /** The recorded tasks that it stands for. It has none if only today's code has it. */
  plans: readonly TaskPlan[];
  /** Set for a listener: whether another has had this event already. */
  again?: boolean;
  /** Whether its event is one that the rerun dispatched, or one that this browser fired. */
  event?: 'dispatched' | 'fired';
};

/** This browser is not asked about these, since that would reach the viewer's own. */
const PRIVATE = /^(storage|database|dialog|page)/;
/** These depend on today's listeners and elements. */
const OF_DISPATCH =
  /^\w+\.(target|whole)$|^event\.(stopPropagation\(\)|preventDefault\(\)|defaultPrevented|cancelBubble)$/;
const IMAGE_SIZE = /^(natural)?(width|height)$/i;
const NO_ANSWER: Wire = [undefined];

export function rerunAnswer(
  question: Question,
  { predicted, ask }: { predicted: Wire | undefined; ask(): Wire },
  asker: Asker,
  recorded: RecordedAnswers,
  onLacking: (what: string) => void,
): Wire {
  const { kind, name, isOwned, first } = question;
  if (kind === 'input' && name.endsWith('.again')) return [asker.again === true];
  const real = (): Wire | undefined => (PRIVATE.test(kind) ? undefined : tried(ask));
  const own = prefersOwn(question, asker) && real();
  if (own) return own;

  // A game reads back from storage what it has written, which today's code may have changed.
  const goesByPrediction = isOwned || kind.startsWith('storage.');
  const known = goesByPrediction
    ? (recorded.stored(question, asker.plans) ?? predicted)
    : recorded.latest(question, asker.plans);
  // A file may have been replaced by one of another size, or the game may load more of them.
  if (known?.[0] && kind === 'load' && IMAGE_SIZE.test(name)) return [real()?.[0] || known[0]];
  const isNeverStored =
    !recorded.earliest(question) && !isOwned && first?.length === 1 && first[0] === undefined;
  const answer =
    known ??
    (isNeverStored ? real() : undefined) ??
    first ??
    (kind === 'input' ? real() : undefined) ??
    recorded.earliest(question) ??
    real();
  if (!answer && /^(storage|database|network)/.test(kind)) onLacking(describeEntry(question));
  return answer ?? NO_ANSWER;
}

function prefersOwn({ kind, name }: Question, { plans, event }: Asker): boolean {
  // A built site's recording has no such client, and today's dev server adds one.
  if (kind === DEV_CLIENT.kind && name === DEV_CLIENT.name) return true;
  if (kind === 'input')
    return event === 'dispatched'
      ? OF_DISPATCH.test(name)
      : event === 'fired' && plans.length === 0;
  if (kind === 'load' || kind === 'message') return event === 'fired' || plans.length === 0;
  return plans.length === 0 && (kind === 'network' || kind === 'pixels');
}

/** Most questions have no real object behind them here. */
function tried(ask: () => Wire): Wire | undefined {
  try {
    const wire = ask();
    return wire[0] === 'throws' && wire.length > 1 ? undefined : wire;
  } catch {
    return undefined;
  }
}
