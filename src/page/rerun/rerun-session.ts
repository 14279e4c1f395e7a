import type { Entry } from '../../format/entries.ts';
import { serializeError } from '../../format/error-data.ts';
import type { FactKind } from '../../journal/journal.ts';
import { BOOKMARK, VIEW } from '../../journal/journal.ts';
import { RecordedFacts } from '../../run/recorded-facts.ts';
import { lackingNote } from '../../run/rerun-outcome.ts';
import { natively } from '../../sources/deterministic-globals.ts';
import { lacked } from '../runtime/pacing.ts';
import type { Question, RerunHooks, Start, Wire } from '../runtime/runtime.ts';
import type { Warning } from '../runtime/schema.ts';
import {
  isAddress,
  OWN_SCRIPT,
  UNHEARD_EVENT,
  WATCHED_BEFORE,
  warningOf,
} from '../runtime/schema.ts';
import type { StreamListeners } from '../runtime/stream-recorder.ts';
import { StreamRecorder } from '../runtime/stream-recorder.ts';
import type { RerunNews, TickEntries } from '../runtime/streams.ts';
import { activity } from '../runtime/tasks.ts';
import type { Asker } from './answering.ts';
import { rerunAnswer } from './answering.ts';
import { RecordedAnswers } from './recorded-answers.ts';
import type { Step } from './steps.ts';

// Records one stream anew while it is rerun. To the patched APIs it is a replay, so the real world is
// never asked, and a replay of the new file goes the same way.

type Listeners = Pick<StreamListeners, 'onTick' | 'onWorker'> & { onNews(news: RerunNews): void };

export class RerunSession extends StreamRecorder {
  override readonly live = false;
  readonly rerun: RerunHooks;
  readonly answers: RecordedAnswers;
  /** The recorded tick that is being rerun. */
  tickNumber = 0;
  /** What the tasks since this was last reset have added to `activity.timersSet`. */
  timersSet = 0;
  asker: Asker = { plans: [] };
  private readonly recordedFacts: RecordedFacts;
  private readonly recordedWarnings = new Set<string>();
  private readonly onNews: (news: RerunNews) => void;
  private onTaskEnd: (() => void) | undefined;

  constructor(
    { id, start, watch }: { id: string; start: Start; watch?: string },
    { ticks, steps }: { ticks: readonly TickEntries[]; steps: readonly Step[] },
    hooks: RerunHooks,
    { onNews, ...listeners }: Listeners,
  ) {
    const onCrash = (error: unknown): void =>
      onNews({ type: 'crash', error: serializeError(error) });
    const onWarning = (message: string): void => onNews({ type: 'note', message });
    super(id, start, { ...listeners, onWarning, onCrash }, watch);
    this.rerun = hooks;
    this.onNews = onNews;
    this.answers = new RecordedAnswers(steps.flatMap(({ plans }) => plans));
    this.recordedFacts = new RecordedFacts(start.zoneOffsetMinutes, (what, instead) =>
      this.noteLacking(what, instead),
    );
    for (const { entries } of ticks) {
      this.recordedFacts.learn(entries);
      for (const entry of entries)
        if (entry.kind === BOOKMARK) this.recordedWarnings.add(entry.name);
    }
  }

  noteLacking(what: string, instead: string): void {
    this.onNews({ type: 'note', message: lackingNote(what, instead) });
  }

  /** Resolves when the next task to end has. */
  taskEnd(): Promise<void> {
    return new Promise((resolve) => {
      this.onTaskEnd = resolve;
    });
  }

  /** Takes over what the old tick has for the player and the reader, but not what a rerun finds anew. */
  carryOver(entries: readonly Entry[]): void {
    this.openTick();
    for (const entry of entries) {
      const warning = warningOf(entry);
      if (warning && warning.topic !== OWN_SCRIPT) this.warn(warning);
      const isForPlayer =
        entry.kind === VIEW &&
        entry.name !== WATCHED_BEFORE &&
        !entry.name.startsWith(UNHEARD_EVENT);
      if (isForPlayer || isAddress(entry)) this.add(entry);
    }
  }

  /** For an event that no listener hears today either. */
  keepUnheard({ at, occurrence }: Step): void {
    const { type, frame = '', whole } = occurrence ?? {};
    if (whole)
      this.add({
        kind: VIEW,
        name: UNHEARD_EVENT + frame,
        value: [Math.floor(at / 10), type, ...whole],
      });
  }

  override endTask(): void {
    this.timersSet += activity.timersSet;
    super.endTask();
    this.onTaskEnd?.();
  }

  override answer(question: Question, predicted: Wire | undefined, ask: () => Wire): Wire {
    const onLacking = (what: string): void => this.noteLacking(what, 'none');
    return super.answer(question, predicted, () =>
      rerunAnswer(question, { predicted, ask }, this.asker, this.answers, onLacking),
    );
  }

  override warn(warning: Warning): void {
    const { topic, message } = warning;
    if (topic === OWN_SCRIPT && !this.recordedWarnings.has(message))
      this.onNews({ type: 'error', message });
    super.warn(warning);
  }

  override lack(name: string): void {
    this.onNews({ type: 'error', message: lacked(name) });
  }

  override diverge(message: string): void {
    this.onNews({ type: 'change', change: { path: 'messages', tick: this.tickNumber, message } });
  }

  /** The ticks are written in the order in which they ran. */
  override noteTraffic(): void {}

  protected override askFact<Answer>(kind: FactKind, question: string, ask: () => Answer): Answer {
    return this.recordedFacts.answer(kind, question, () => natively(ask));
  }
}
