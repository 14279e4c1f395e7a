import { type Entry, type SplitEntry, splitEntry } from '../format/entries.ts';
import { checkKey, checkLimit } from '../format/limits.ts';
import { asRecorded } from '../format/values.ts';
import { answerOf, Facts, factName } from './facts.ts';
import type { FactKind, Journal, NoteKind } from './journal.ts';
import { attempt, outcomeOf } from './outcome.ts';

/** Asks the real world, and gathers the entries of the tick under way. */
export class RecordingJournal implements Journal {
  readonly live = true;
  readonly facts: Facts;
  #entries: SplitEntry[] = [];
  readonly #onEntry: ((entry: Entry) => void) | undefined;

  /** With `onEntry` it gathers nothing itself. */
  constructor(facts = new Facts(), onEntry?: (entry: Entry) => void) {
    this.facts = facts;
    this.#onEntry = onEntry;
  }

  claim<Answer>(kind: string, name: string, ask: () => Answer): Answer {
    const entry = attempt(kind, checkKey(name), ask);
    this.#addForGame(entry);
    return outcomeOf(entry);
  }

  recall<Answer>(kind: FactKind, question: string, ask: () => Answer): Answer {
    const name = factName(question);
    let fact = this.facts.find(kind, name);
    if (!fact) {
      fact = attempt(kind, name, ask);
      this.#addForGame(fact);
      this.facts.learn(fact);
    }
    return answerOf(fact);
  }

  note(kind: NoteKind, name: string, value: unknown): void {
    this.#addForGame({ kind, name, value: asRecorded(value, `The value of ${kind} "${name}"`) });
  }

  add(entry: Entry): void {
    if (this.#onEntry) this.#onEntry(entry);
    else this.#entries.push(splitEntry(entry));
  }

  /** The entry past the limit is kept, so that the file refuses the tick even if the game goes on. */
  #addForGame(entry: Entry): void {
    this.add(entry);
    checkLimit('entriesPerTick', this.#entries.length);
  }

  /** Hands over the entries of the tick that has just ended. */
  take(): SplitEntry[] {
    const entries = this.#entries;
    this.#entries = [];
    return entries;
  }
}
