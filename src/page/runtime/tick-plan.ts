import type { Entry } from '../../format/entries.ts';
import { damaged } from '../../format/errors.ts';
import { BOOKMARK, CRASH, isFact, REALM, VIEW } from '../../journal/journal.ts';
import { baseKind } from '../../journal/outcome.ts';
import type { CheckName, CheckValues } from './checks.ts';
import type { Question, Wire } from './runtime.ts';
import { CHECK, isAddress, isRejection, type Task, taskOf } from './schema.ts';

/** A recorded task, with what it read and what came of it. */
export type TaskPlan = {
  task: Task;
  /** By `answerKey`. Each is taken out as the game asks for it. */
  answers: Map<string, Entry>;
  checks: CheckValues;
  threw: boolean;
};

export type TickPlan = {
  tasks: TaskPlan[];
  checks: CheckValues;
  facts: Entry[];
};

const TASK_CHECKS = ['random', 'timers'];

export function answerKey({ kind, name, index, frame }: Question): string {
  return `${frame} ${index} ${kind} ${name}`;
}

/**
 * Whether it is a divergence if the game does not ask for this answer. Libraries probe a browser in
 * ways that depend on it, above all while the page loads, so a replay may ask less of some kinds.
 */
export function mustBeRead(kind: string, { source }: Task): boolean {
  if (['input', 'device', 'media', 'field'].includes(kind)) return false;
  return source !== 'start' || !['layout', 'load', 'pixels'].includes(kind);
}

export function wireOf({ value }: Entry): Wire {
  return (value as Wire).slice(1);
}

export function planOf(entries: readonly Entry[]): TickPlan {
  const plan: TickPlan = { tasks: [], checks: {}, facts: [] };
  let frame = '';
  for (const entry of entries) {
    const { kind, name, value } = entry;
    const task = taskOf(entry);
    const present = plan.tasks.at(-1);
    if (task) {
      plan.tasks.push({ task, answers: new Map(), checks: {}, threw: false });
      frame = task.frame ?? '';
    } else if (kind === REALM) frame = name;
    else if (isFact(baseKind(kind))) plan.facts.push(entry);
    else if (kind === BOOKMARK || kind === VIEW || isAddress(entry) || isRejection(entry)) continue;
    else if (kind === CHECK && !TASK_CHECKS.includes(name)) {
      plan.checks[name as CheckName] = Number(value);
    } else if (!present) throw damaged('an entry belongs to no task');
    else if (kind === CHECK) present.checks[name as CheckName] = Number(value);
    else if (kind === CRASH) present.threw = true;
    else if (Array.isArray(value))
      present.answers.set(answerKey({ kind, name, index: value[0], frame }), entry);
    else throw damaged('an answer is malformed');
  }
  return plan;
}
