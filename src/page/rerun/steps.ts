import { partitionPoint } from '../../format/binary-search.ts';
import type { Entry } from '../../format/entries.ts';
import { VIEW } from '../../journal/journal.ts';
import type { Wire } from '../runtime/runtime.ts';
import type { Task } from '../runtime/schema.ts';
import { UNHEARD_EVENT } from '../runtime/schema.ts';
import type { TickEntries } from '../runtime/streams.ts';
import type { Callback } from '../runtime/tasks.ts';
import { familyOf } from '../runtime/tasks.ts';
import type { TaskPlan } from '../runtime/tick-plan.ts';
import { planOf } from '../runtime/tick-plan.ts';
import { RecordedAnswers } from './recorded-answers.ts';

// A stream's recorded tasks, as the steps that a rerun takes.

/** An event, with the task of each listener that it reached. */
export type Occurrence = {
  type: string;
  frame?: string;
  plans: TaskPlan[];
  /** What the file has of an input event. One of format version 1 has only `target`. */
  whole?: Wire;
  target?: Wire;
};

/** `plans` are one task, all of an animation frame's, or none for an event that nobody heard. */
export type Step = { tick: number; at: number; plans: TaskPlan[]; occurrence?: Occurrence };

export function stepsOf(ticks: readonly TickEntries[]): Step[] {
  const steps: Step[] = [];
  const answers = new RecordedAnswers();
  let occurrence: Occurrence | undefined;
  for (const { tick, entries } of ticks) {
    const unheard = entries.flatMap((entry) => unheardStep(tick, entry));
    for (const plan of planOf(entries).tasks) {
      const { source, at } = plan.task;
      while (source !== 'start' && unheard[0]?.at <= at) steps.push(unheard.shift() as Step);
      const last = steps.at(-1);
      if (source === 'frame' && last?.tick === tick && last.plans[0]?.task.source === 'frame')
        last.plans.push(plan);
      else if (source !== 'event') steps.push({ tick, at, plans: [plan] });
      else {
        occurrence = occurrenceOf(plan, occurrence, answers);
        occurrence.plans.push(plan);
        steps.push({ tick, at, plans: [plan], occurrence });
        answers.pass(plan);
      }
    }
    steps.push(...unheard);
  }
  return steps;
}

function unheardStep(tick: number, { kind, name, value }: Entry): Step[] {
  if (kind !== VIEW || !name.startsWith(UNHEARD_EVENT) || !Array.isArray(value)) return [];
  const [ms, type, ...whole] = value;
  const frame = name.slice(UNHEARD_EVENT.length) || undefined;
  return [
    {
      tick,
      at: 10 * (ms | 0),
      plans: [],
      occurrence: { type: String(type), frame, plans: [], whole },
    },
  ];
}

function occurrenceOf(
  plan: TaskPlan,
  before: Occurrence | undefined,
  answers: RecordedAnswers,
): Occurrence {
  const { type, frame, turn, about } = plan.task;
  const read = (part: string): Wire | undefined =>
    answers.latest({ kind: 'input', name: `${type}.${part}`, index: 0, frame: frame ?? '' }, [
      plan,
    ]);
  const earlier = before?.plans.at(-1)?.task;
  const isAgain =
    turn === undefined
      ? read('again')?.[0] === true
      : turn === earlier?.turn && !before?.plans.some(({ task }) => task.id === plan.task.id);
  const isOneTarget = before?.whole || about === earlier?.about;
  if (before && isAgain && isOneTarget && earlier?.type === type && earlier.frame === frame)
    return before;
  const whole = turn === undefined && !isAgain ? read('whole') : undefined;
  return {
    type,
    frame,
    plans: [],
    whole: whole?.length ? whole : undefined,
    target: read('target'),
  };
}

/** What a rerun knows a callback by, whatever its number. */
export function keyOf(
  task: Pick<Task, 'source' | 'type' | 'frame'>,
  about: number | undefined,
): string {
  return `${familyOf(task)} ${about}`;
}

/** Which recorded tasks are still to come, by their keys. */
export class Agenda {
  /** False for a file of format version 1, whose tasks do not say what they are about. */
  readonly hasSubjects: boolean;
  private readonly byKey = new Map<
    string,
    { plans: TaskPlan[]; passed: number; missed: TaskPlan[] }
  >();
  private readonly subjects = new Set<number | undefined>();

  constructor(steps: readonly Step[], hasSubjects: boolean) {
    this.hasSubjects = hasSubjects;
    for (const { plans } of steps) {
      for (const plan of plans) {
        const key = keyOf(plan.task, plan.task.about);
        if (!this.byKey.get(key)?.plans.push(plan))
          this.byKey.set(key, { plans: [plan], passed: 0, missed: [] });
        this.subjects.add(plan.task.about);
      }
    }
  }

  keyFor(callback: Callback): string {
    return keyOf(callback, this.hasSubjects ? callback.about?.() : undefined);
  }

  pass({ task }: TaskPlan): void {
    const line = this.byKey.get(keyOf(task, task.about));
    if (line) line.passed++;
  }

  /** For a task that found no callback. One that comes later gets its answers. */
  miss(plan: TaskPlan): void {
    this.byKey.get(keyOf(plan.task, plan.task.about))?.missed.push(plan);
  }

  takeMissed(key: string): TaskPlan | undefined {
    return this.byKey.get(key)?.missed.shift();
  }

  has(key: string): boolean {
    return this.byKey.has(key);
  }

  knows(subject: number): boolean {
    return !this.hasSubjects || this.subjects.has(subject);
  }

  /** How many there are, up to that time. */
  coming(key: string, until = Number.POSITIVE_INFINITY): number {
    const { plans = [], passed = 0 } = this.byKey.get(key) ?? {};
    return Math.max(
      0,
      partitionPoint(plans.length, (index) => plans[index].task.at <= until) - passed,
    );
  }
}
