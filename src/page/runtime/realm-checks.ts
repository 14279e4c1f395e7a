// What one page, frame or worker has drawn, shown and sent.
import type { Digest, Entry } from '../../format/entries.ts';
import type { Mt19937 } from '../../portable/mt19937.ts';
import { combine, digestText, EMPTY_DIGEST, sameDigest } from '../../state/digest.ts';
import { drawing } from './draw-hash.ts';
import { sentMessages } from './message-hash.ts';
import { type Realm, runtime } from './runtime.ts';
import { withoutRecording } from './tasks.ts';

export class RealmChecks {
  readonly realm: Realm;
  readonly global = globalThis;
  readonly text = new DocumentCheck();
  readonly attributes = new DocumentCheck();
  readonly messages = sentMessages;
  readonly startTags: () => string[];
  readonly viewChanges: (() => Entry[]) | undefined;
  private readonly generator: Mt19937;
  private drawn = 0;
  private last = EMPTY_DIGEST;

  constructor(realm: Realm, generator: Mt19937) {
    this.realm = realm;
    this.generator = generator;
    realm.observeText?.(this.text.onChange);
    // Parsers differ in where they split a text and in the white space that ends a page.
    this.text.read = realm.texts && (() => realm.texts?.().join('').trim() ?? '');
    const read =
      runtime.rules.checksAttributes && realm.observeAttributes?.(this.attributes.onChange);
    this.startTags = read ? () => withoutRecording(read) : () => [];
    if (read) this.attributes.read = () => this.startTags().join('');
    this.viewChanges = runtime.session.live ? realm.observeView?.() : undefined;
  }

  /** How many random numbers it has drawn since the last call. */
  takeDraws(): number {
    const before = this.drawn;
    this.drawn = this.generator.drawn;
    return this.drawn - before;
  }

  /** Adds it to a running hash. A frame counts only when it has changed, as it may go at any time. */
  foldInto(running: Digest, isFrame: boolean): Digest {
    const rest = combine(this.text.running, [this.drawn >>> 0, this.attributes.running[1]]);
    const withMessages = this.messages.count > 0 ? combine(rest, this.messages.running) : rest;
    if (isFrame) {
      const [before, now] = [this.last, combine(drawing.digest(), withMessages)];
      this.last = now;
      if (sameDigest(before, now)) return running;
    }
    return combine(combine(running, drawing.digest()), withMessages);
  }
}

/** One side of the document, such as its text. It is read again only after a task has changed it. */
class DocumentCheck {
  read: (() => string) | undefined;
  last = EMPTY_DIGEST;
  running = EMPTY_DIGEST;
  private mutated = true;
  private isStale = true;

  readonly onChange = (): void => {
    this.mutated = true;
  };

  /** Whether the task changed it. */
  afterTask(): boolean {
    const { mutated } = this;
    this.isStale ||= mutated;
    this.mutated = false;
    return mutated && this.read !== undefined;
  }

  /** Whether it reads otherwise than after the tick before. */
  afterTick(): boolean {
    if (!this.isStale || !this.read) return false;
    this.isStale = false;
    return advance(this, digestText(this.read()));
  }
}

/** Folds in a digest, and says so, if it is not the one before. */
export function advance(history: { last: Digest; running: Digest }, digest: Digest): boolean {
  if (sameDigest(history.last, digest)) return false;
  history.last = digest;
  history.running = combine(history.running, digest);
  return true;
}
