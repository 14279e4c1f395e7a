import type { Question, Wire } from '../runtime/runtime.ts';
import type { TaskPlan } from '../runtime/tick-plan.ts';
import { answerKey, wireOf } from '../runtime/tick-plan.ts';

// A recording's answers by name. It stores only those that differ from the one before, so this
// follows it from task to task.

function nameOf({ frame, kind, name }: Omit<Question, 'index'>): string {
  return `${frame} ${kind} ${name}`;
}

/** `answerKey` has the frame and the index first. */
function withoutIndex(key: string): string {
  return key.replace(/ \d+/, '');
}

export class RecordedAnswers {
  private readonly last = new Map<string, Wire>();
  private readonly first = new Map<string, Wire>();

  constructor(plans: Iterable<TaskPlan> = []) {
    for (const { answers } of plans) {
      for (const [key, entry] of answers) {
        if (!this.first.has(withoutIndex(key))) this.first.set(withoutIndex(key), wireOf(entry));
      }
    }
  }

  /** What one of these tasks has for this very read. */
  stored(question: Question, plans: readonly TaskPlan[]): Wire | undefined {
    for (const { answers } of plans) {
      const entry = answers.size > 0 && answers.get(answerKey(question));
      if (entry) return wireOf(entry);
    }
    return undefined;
  }

  /** The last answer of that name up to this read. */
  latest(question: Question, plans: readonly TaskPlan[]): Wire | undefined {
    const name = nameOf(question);
    const wire = this.stored(question, plans);
    // So the reads after it in this task get it too.
    if (wire) this.last.set(name, wire);
    return wire ?? this.last.get(name);
  }

  earliest(question: Question): Wire | undefined {
    return this.first.get(nameOf(question));
  }

  /** For what the recorder knew without a read. */
  predict(question: Omit<Question, 'index'>, wire: Wire): void {
    this.last.set(nameOf(question), wire);
  }

  pass({ answers }: TaskPlan): void {
    for (const [key, entry] of answers) this.last.set(withoutIndex(key), wireOf(entry));
  }
}
