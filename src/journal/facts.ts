import type { Entry } from '../format/entries.ts';
import { asRecorded } from '../format/values.ts';
import { digestText, digestToHex } from '../state/digest.ts';
import { baseKind, outcomeOf } from './outcome.ts';

const MAX_QUESTION = 512;

/** A long question is stored as its beginning and its hash, to fit the limit on names. */
export function factName(question: string): string {
  if (question.length <= MAX_QUESTION) return question;
  return `${question.slice(0, MAX_QUESTION)}#${digestToHex(digestText(question))}`;
}

/** The facts that a run has learnt. They never change, so snapshots need not hold them. */
export class Facts {
  readonly #byKind = new Map<string, Map<string, Entry>>();
  readonly #earlier: Facts | undefined;

  /** What is learnt here is not added to `earlier`. */
  constructor(earlier?: Facts) {
    this.#earlier = earlier;
  }

  find(kind: string, name: string): Entry | undefined {
    return this.#byKind.get(kind)?.get(name) ?? this.#earlier?.find(kind, name);
  }

  all(): Entry[] {
    return [...this.#byKind.values()].flatMap((known) => [...known.values()]);
  }

  /** For one that was learnt in a tick which is taken back. */
  forget(kind: string, name: string): void {
    this.#byKind.get(baseKind(kind))?.delete(name);
  }

  learn(entry: Entry): void {
    const kind = baseKind(entry.kind);
    const known = this.#byKind.get(kind) ?? new Map<string, Entry>();
    // The first answer stands, or seeking back would change the past.
    if (!known.has(entry.name)) this.#byKind.set(kind, known.set(entry.name, entry));
  }
}

/** A copy each time, since the game may change what it is given. */
export function answerOf<Answer>(fact: Entry): Answer {
  const answer = outcomeOf<Answer>(fact);
  return typeof answer === 'object' ? asRecorded(answer) : answer;
}
