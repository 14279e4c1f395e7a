import type { Entry } from '../format/entries.ts';
import { printable } from '../format/text.ts';
import type { Facts } from './facts.ts';

/** Which of a recording's checks a replay makes. Outside answers are claimed in any case. */
export type Checks = 'all' | 'asserts' | 'none';

/** Kinds of entry that no call of the game's claims. */
export const INPUT = 'input';
export const CRASH = 'crash';
export const BOOKMARK = 'bookmark';
/** What the recorder says of its own hash. run/coverage.ts has the names. */
export const COVERAGE = 'coverage';
/** What a page's player shows and the game never gets, such as how far it was scrolled. */
export const VIEW = 'view';
/** Which of a page's workers or frames the entries that follow belong to. */
export const REALM = 'realm';

/** Facts hold for a whole run, so each distinct question is stored once. */
export type FactKind = 'zone' | 'locale';
export type NoteKind = 'assert' | 'marker';

/**
 * The one way by which anything from outside reaches a game. When recording, `ask` is called and
 * its answer stored. When replaying, the stored answer comes back and `ask` is never called.
 * If `ask` throws, the game gets an error of the same name and message, both times.
 */
export interface Journal {
  readonly live: boolean;
  readonly facts: Facts;
  /** An answer that belongs to this call: it is claimed in this tick and in this order. */
  claim<Answer>(kind: string, name: string, ask: () => Answer): Answer;
  recall<Answer>(kind: FactKind, question: string, ask: () => Answer): Answer;
  /** A value of the game's own, which must be the same on replay. */
  note(kind: NoteKind, name: string, value: unknown): void;
}

export function isFact(kind: string): boolean {
  return kind === 'zone' || kind === 'locale';
}

/** Whether the entry is an answer from outside, which the sender of a file could have forged. */
export function isAnswer(kind: string): boolean {
  return ![INPUT, CRASH, 'assert', COVERAGE, VIEW, REALM].includes(kind) && !isMarker(kind);
}

/** Whether the entry is a change to a save that succeeded. One that failed has another kind. */
export function isWrite(kind: string): boolean {
  return kind === 'storage.set' || kind === 'storage.remove' || kind === 'files.write';
}

export function isMarker(kind: string): boolean {
  return kind === 'marker' || kind === BOOKMARK;
}

/** `storage.get` and `storage.set!` both come from `storage`. */
export function sourceOf(kind: string): string {
  return kind.split(/[.!]/, 1)[0];
}

export function describeEntry({ kind, name }: Pick<Entry, 'kind' | 'name'>): string {
  return `${printable(kind.replace(/!$/, ''), 40)} "${printable(name, 80)}"`;
}
