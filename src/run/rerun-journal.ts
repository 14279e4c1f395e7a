import { partitionPoint } from '../format/binary-search.ts';
import type { TickRecord } from '../format/block-reader.ts';
import type { Entry } from '../format/entries.ts';
import type { RecordingReader } from '../format/recording-reader.ts';
import { show } from '../format/text.ts';
import { asRecorded } from '../format/values.ts';
import {
  describeEntry,
  type FactKind,
  isAnswer,
  isWrite,
  type NoteKind,
  sourceOf,
} from '../journal/journal.ts';
import { baseKind, outcomeOf } from '../journal/outcome.ts';
import { RecordingJournal } from '../journal/recording.ts';
import type { Saves } from '../sources/saves.ts';
import { RecordedFacts } from './recorded-facts.ts';
import type { RerunLog } from './rerun-outcome.ts';

// A module game's outside world as its recording shows it. Answers go by name, not by order.

type RecordedAnswer = Entry & { tick: number };

/** Journals a new recording, whose answers come from an old one. */
export class RerunJournal extends RecordingJournal {
  /** The tick that is running, and its recorded entries. */
  private record: Pick<TickRecord, 'tick' | 'entries'> = { tick: 0, entries: [] };
  private readonly log: RerunLog;
  private readonly recordedFacts: RecordedFacts;
  /** By kind and name. Of saves, only what was there before the game wrote it. */
  private readonly answers = new Map<string, RecordedAnswer[]>();
  private readonly callsThisTick = new Map<string, number>();
  private readonly asserted = new Set<string>();
  private unmetAsserts: Entry[] = [];

  constructor(recording: RecordingReader, log: RerunLog) {
    super();
    this.log = log;
    this.recordedFacts = new RecordedFacts(recording.header.zoneOffsetMinutes, log.noteLacking);
    const written = new Set<string>();
    for (const { tick, entries } of recording.records()) {
      this.recordedFacts.learn(entries);
      for (const entry of entries) {
        const { kind, name } = entry;
        const save = `${sourceOf(kind)} ${name}`;
        if (kind === 'assert') this.asserted.add(name);
        else if (isWrite(kind)) written.add(save);
        else if (isAnswer(kind) && !written.has(save)) this.remember({ ...entry, tick });
      }
    }
  }

  get hasAsserts(): boolean {
    return this.asserted.size > 0;
  }

  begin(record: TickRecord): void {
    this.record = record;
    this.callsThisTick.clear();
    this.unmetAsserts = record.entries.filter(({ kind }) => kind === 'assert');
  }

  end(): void {
    for (const { name, value } of this.unmetAsserts) this.changeAssert(name, value, undefined);
  }

  /** Saves that begin as the recorder's did, and then hold what today's code writes. */
  saves(): Saves {
    const own = { storage: new Map<string, string | null>(), files: new Map<string, Uint8Array>() };
    const write = <Value>(
      kind: string,
      name: string,
      area: Map<string, Value>,
      value: Value,
    ): void => {
      const failure = this.answers
        .get(`${kind} ${name}`)
        ?.find(({ tick }) => tick === this.record.tick);
      if (failure) outcomeOf(failure);
      area.set(name, value);
    };
    const isRead = (name: string): boolean => this.answers.has(`files.read ${name}`);
    return {
      storage: {
        get: (key) =>
          own.storage.has(key)
            ? own.storage.get(key)
            : this.lookUp('storage.get', key, null, 'no such key'),
        set: (key, value) => write('storage.set', key, own.storage, value),
        remove: (key) => write('storage.remove', key, own.storage, null),
        keys: () => {
          const keys = new Set([
            ...this.lookUp<string[]>('storage.keys', '', [], 'none'),
            ...own.storage.keys(),
          ]);
          return [...keys].filter((key) => own.storage.get(key) !== null);
        },
      },
      files: {
        read: (name) =>
          own.files.get(name) ?? this.lookUp('files.read', name, null, 'no such file'),
        write: (name, data) => write('files.write', name, own.files, data),
        exists: (name) =>
          own.files.has(name) ||
          Boolean(
            this.lookUp(isRead(name) ? 'files.read' : 'files.exists', name, false, 'no such file'),
          ),
      },
    };
  }

  override claim<Answer>(kind: string, name: string, ask: () => Answer): Answer {
    const recorded = (): Answer => this.lookUp(kind, name, undefined as Answer, 'undefined');
    return super.claim(kind, name, kind === 'sync' ? recorded : ask);
  }

  override recall<Answer>(kind: FactKind, question: string, ask: () => Answer): Answer {
    return super.recall(kind, question, () => this.recordedFacts.answer(kind, question, ask));
  }

  /** An assert under a label that the recording never has is a new one, and no change. */
  override note(kind: NoteKind, name: string, value: unknown): void {
    super.note(kind, name, value);
    if (kind !== 'assert' || !this.asserted.has(name)) return;
    const index = this.unmetAsserts.findIndex((entry) => entry.name === name);
    const actual = asRecorded(value);
    if (index < 0) this.changeAssert(name, undefined, actual);
    else {
      const [recorded] = this.unmetAsserts.splice(index, 1);
      this.log.compare(`assert:${name}`, this.record.tick, recorded.value, actual);
    }
  }

  private changeAssert(name: string, expected: unknown, actual: unknown): void {
    const how = actual === undefined ? 'no longer' : 'now';
    const message = `The assert ${show(name)} is ${how} made in this tick.`;
    this.log.change({ path: `assert:${name}`, tick: this.record.tick, expected, actual, message });
  }

  private remember(answer: RecordedAnswer): void {
    const key = `${baseKind(answer.kind)} ${answer.name}`;
    if (!this.answers.get(key)?.push(answer)) this.answers.set(key, [answer]);
  }

  /** This tick's answers in their order. Failing those, the last before them, or the first of all. */
  private lookUp<Answer>(kind: string, name: string, empty: Answer, inWords: string): Answer {
    const key = `${kind} ${name}`;
    const all = this.answers.get(key);
    if (!all) {
      this.log.noteLacking(describeEntry({ kind, name }), inWords);
      return empty;
    }
    const { tick } = this.record;
    const calls = this.callsThisTick.get(key) ?? 0;
    this.callsThisTick.set(key, calls + 1);
    const first = partitionPoint(all.length, (index) => all[index].tick < tick);
    const end = partitionPoint(all.length, (index) => all[index].tick <= tick);
    return outcomeOf(all[Math.max(0, Math.min(first + calls, end - 1))]);
  }
}
