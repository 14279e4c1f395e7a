import type { Entry } from '../../format/entries.ts';
import { isPlainObject } from '../../format/values.ts';
import { COVERAGE, CRASH, INPUT, isAnswer, isFact, isMarker, VIEW } from '../../journal/journal.ts';
import { baseKind } from '../../journal/outcome.ts';
import { isAddress, isPersonsInput, taskOf, warningOf } from '../../page/runtime/schema.ts';
import { coverageIn } from '../../run/coverage.ts';
import { isTaskOutcome } from '../../sources/input.ts';

/** What one entry adds to a summary. */
export type EntryMeaning = {
  /** The type of an input. */
  input?: string;
  /** When it happened, where the tick does not tell. */
  atMs?: number;
  /** The person played on, so an error before this did not end the game. */
  playsOn?: boolean;
  answer?: Entry;
  marker?: string;
  warning?: string;
  error?: string;
  assert?: boolean;
};

export function moduleMeaning(entry: Entry): EntryMeaning {
  const { kind, name, value } = entry;
  if (kind === CRASH) return { error: typeof value === 'string' ? value : '' };
  if (kind === COVERAGE) {
    return {
      warning: coverageIn([entry])
        ?.unseen?.map(({ message }) => message)
        .join(' '),
    };
  }
  if (isMarker(kind)) return { marker: name };
  if (isAnswer(kind)) return { answer: entry };
  if (kind !== INPUT) return { assert: true };
  if (!isTaskOutcome(value)) {
    return { input: isPlainObject(value) && typeof value.type === 'string' ? value.type : '' };
  }
  // What a task fetched comes in as an input, but it is outside data like any other answer.
  const outcome = value.error === undefined ? 'task.outcome' : 'task.outcome!';
  const label = value.label.slice(0, 4096);
  return { input: 'task', answer: { kind: outcome, name: label, value: value.value } };
}

export function pageMeaning(entry: Entry): EntryMeaning {
  const { kind, name, value } = entry;
  if (kind === INPUT) {
    const task = taskOf(entry);
    const playsOn = isPersonsInput(entry);
    // Other input entries are what a listener read of its event, or a gamepad's state.
    if (!task) return { playsOn, input: playsOn ? 'gamepad' : undefined };
    return {
      playsOn,
      input: task.source === 'event' ? task.type : task.source,
      atMs: task.at / 10,
    };
  }
  if (kind === VIEW) return name.startsWith('field') ? { answer: entry } : {};
  const warning = warningOf(entry);
  if (warning) return { warning: warning.message };
  const plain = isFact(baseKind(kind)) || isAddress(entry);
  if (plain || !isAnswer(kind) || !Array.isArray(value)) {
    // A page's asserts are retick's own checks.
    return { ...moduleMeaning(entry), assert: false };
  }
  // Which read of its task this was comes first, and then a value, or a tag and its parts.
  const wire = value.slice(1);
  if (wire.length === 1) return { answer: { kind, name, value: wire[0] } };
  return { answer: { kind: wire[0] === 'throws' ? `${kind}!` : kind, name, value: wire } };
}
