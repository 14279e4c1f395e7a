import type { TickRecord } from '../format/block-reader.ts';
import type { RecordingReader } from '../format/recording-reader.ts';
import { show } from '../format/text.ts';
import { INPUT } from '../journal/journal.ts';
import { type Input, isTaskOutcome, type TaskOutcome } from '../sources/input.ts';
import type { RerunLog } from './rerun-outcome.ts';

/**
 * Hands over each recorded outcome at its tick, or as soon after it as the game has
 * begun that task.
 */
export class TaskOutcomes {
  private readonly log: RerunLog;
  private readonly recordedLabels = new Set<string>();
  private waiting: TaskOutcome[] = [];

  constructor(recording: RecordingReader, log: RerunLog) {
    this.log = log;
    for (const { entries } of recording.records()) {
      for (const { kind, name, value } of entries) {
        if (kind === 'task') this.recordedLabels.add(name);
        // It may have begun before the snapshot that the file starts from.
        if (kind === INPUT && isTaskOutcome(value)) this.recordedLabels.add(value.label);
      }
    }
  }

  inputsFor({ entries }: TickRecord, pending: string[]): Input[] {
    const recorded = entries.flatMap(({ kind, value }) => (kind === INPUT ? (value as Input) : []));
    const due = [...this.waiting, ...recorded];
    for (const label of pending.filter((each) => !this.recordedLabels.has(each))) {
      this.log.noteLacking(`task ${show(label)}`, 'a failure');
      due.push({ type: 'task', label, error: 'The recording has no outcome for this task.' });
    }
    this.waiting = [];
    return due.filter((input) => {
      if (!isTaskOutcome(input)) return true;
      const index = pending.indexOf(input.label);
      if (index < 0) this.waiting.push(input);
      else pending.splice(index, 1);
      return index >= 0;
    });
  }
}
