import type { TickRecord } from '../format/block-reader.ts';
import type { Header } from '../format/header.ts';
import { isAnswer, isWrite } from '../journal/journal.ts';
import { InputDigest } from './input-digest.ts';
import { allowedAnswerKey } from './policy.ts';
import type { PortableSnapshot } from './snapshot-file.ts';
import type { Verdict } from './verdict.ts';

const MAX_NAMES = 1000;

/** Sums up what came from outside, as each tick is first replayed. */
export class JournalTally {
  readonly #allow: readonly string[] | undefined;
  readonly #inputs: InputDigest;
  readonly #answers = new Map<string, number>();

  constructor(allow: readonly string[] | undefined, header: Header, from?: PortableSnapshot) {
    this.#allow = allow;
    this.#inputs = new InputDigest(header, from?.hash);
  }

  /** Throws for an answer that is not allowed. */
  add({ tick, entries }: TickRecord): void {
    this.#inputs.add(tick, entries);
    for (const entry of entries) {
      // A write that succeeded tells the game nothing. Were it an answer, allowing a game to save
      // its high score would also allow a forged one to be read.
      if (!isAnswer(entry.kind) || isWrite(entry.kind)) continue;
      let key = allowedAnswerKey(entry, this.#allow);
      if (this.#answers.size >= MAX_NAMES && !this.#answers.has(key)) key = '(others)';
      this.#answers.set(key, (this.#answers.get(key) ?? 0) + 1);
    }
  }

  summary(): Pick<Verdict, 'journal' | 'inputDigest'> {
    return { journal: Object.fromEntries(this.#answers), inputDigest: String(this.#inputs) };
  }
}
