import type { Entry } from '../format/entries.ts';
import { RetickError } from '../format/errors.ts';
import { checkKey } from '../format/limits.ts';
import { show } from '../format/text.ts';
import { asRecorded, sameValue } from '../format/values.ts';
import { answerOf, Facts, factName } from './facts.ts';
import {
  BOOKMARK,
  type Checks,
  COVERAGE,
  CRASH,
  describeEntry,
  type FactKind,
  INPUT,
  isFact,
  type Journal,
  type NoteKind,
} from './journal.ts';
import { attempt, baseKind, outcomeOf } from './outcome.ts';

/** Hands back one tick's recorded entries, and notices any that the game skips or lacks. */
export class ReplayingJournal implements Journal {
  readonly live = false;
  readonly facts: Facts;
  checks: Checks;
  /** This tick's first mismatch. It is kept because the game may catch what was thrown. */
  mismatch: RetickError | undefined;
  /**
   * If set, this machine answers a question about the locale that the file lacks, and this is told.
   */
  onNewQuestion: ((asked: string) => void) | undefined;
  #waiting: Entry[] = [];
  #claimed = 0;

  constructor(checks: Checks, facts = new Facts()) {
    this.facts = facts;
    this.checks = checks;
  }

  begin(entries: readonly Entry[]): void {
    this.mismatch = undefined;
    this.#claimed = 0;
    if (this.#waiting.length > 0) this.#waiting = [];
    for (const entry of entries) {
      const { kind } = entry;
      if (kind === INPUT || kind === CRASH || kind === BOOKMARK || kind === COVERAGE) continue;
      if (isFact(baseKind(kind))) this.facts.learn(entry);
      else if (this.#compares(kind)) this.#waiting.push(entry);
    }
  }

  /** Ends the tick, and returns its mismatch if it had one. */
  end(): RetickError | undefined {
    const left = this.#waiting[this.#claimed];
    if (left) this.fail(`The recording has ${describeEntry(left)}, but the game did not call it.`);
    return this.mismatch;
  }

  claim<Answer>(kind: string, name: string): Answer {
    return outcomeOf(this.#next(kind, checkKey(name)));
  }

  recall<Answer>(kind: FactKind, question: string, ask?: () => Answer): Answer {
    const name = factName(question);
    const fact = this.facts.find(kind, name);
    if (fact) return answerOf(fact);
    const asked = describeEntry({ kind, name });
    // A cache that draw() fills spares the recorder's tick the question. The hash has the last word.
    if (kind === 'locale' && ask && this.onNewQuestion) {
      this.onNewQuestion(asked);
      return outcomeOf(attempt(kind, name, ask));
    }
    throw this.fail(`The game asked for ${asked}, which it had not asked for when recorded.`);
  }

  note(kind: NoteKind, name: string, value: unknown): void {
    if (!this.#compares(kind)) return;
    const present = asRecorded(value, `The value of ${kind} "${name}"`);
    const entry = this.#next(kind, checkKey(name));
    if (sameValue(entry.value, present)) return;
    throw this.fail(
      `${describeEntry(entry)} was ${show(entry.value)} when recorded, and is ${show(present)} now.`,
    );
  }

  /** Notes a mismatch, unless the tick already has one, and returns the first. */
  fail(message: string): RetickError {
    this.mismatch ??= new RetickError('diverged', message);
    return this.mismatch;
  }

  #next(kind: string, name: string): Entry {
    const entry = this.#waiting[this.#claimed];
    if (entry?.name === name && baseKind(entry.kind) === kind && !this.mismatch) {
      this.#claimed++;
      return entry;
    }
    const expected = entry ? describeEntry(entry) : 'no more calls in this tick';
    const found = describeEntry({ kind, name });
    throw this.fail(`The recording has ${expected}, but the game called ${found}.`);
  }

  #compares(kind: string): boolean {
    if (kind === 'marker') return this.checks === 'all';
    return kind !== 'assert' || this.checks !== 'none';
  }
}
