import type { Entry } from '../format/entries.ts';
import { answerOf, Facts, factName } from '../journal/facts.ts';
import { type FactKind, isFact } from '../journal/journal.ts';
import { baseKind } from '../journal/outcome.ts';

/**
 * A recording's answers about the time zone and the locale, for code that may ask other questions.
 */
export class RecordedFacts {
  private readonly facts = new Facts();
  private readonly offsetMs: number;
  private readonly onLacking: (what: string, instead: string) => void;

  constructor(zoneOffsetMinutes: number, onLacking: (what: string, instead: string) => void) {
    this.offsetMs = Math.round(zoneOffsetMinutes * 60_000);
    this.onLacking = onLacking;
  }

  learn(entries: readonly Entry[]): void {
    for (const entry of entries) if (isFact(baseKind(entry.kind))) this.facts.learn(entry);
  }

  /** Only this machine can format a text that the recorder never did. */
  answer<Answer>(kind: FactKind, question: string, ask: () => Answer): Answer {
    const fact = this.facts.find(kind, factName(question));
    if (fact) return answerOf(fact);
    if (kind === 'zone') return [this.offsetMs] as Answer;
    this.onLacking('a question about the locale', "this machine's");
    return ask();
  }
}
