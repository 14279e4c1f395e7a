import type { Entry } from '../../format/entries.ts';
import type { RecordingReader } from '../../format/recording-reader.ts';
import { INPUT } from '../../journal/journal.ts';
import { RecordedAnswers } from '../../page/rerun/recorded-answers.ts';
import { fieldsOfWhole } from '../../page/runtime/event-fields.ts';
import type { Wire } from '../../page/runtime/runtime.ts';
import { isPersonsInput, taskEntry, taskOf } from '../../page/runtime/schema.ts';
import { planOf } from '../../page/runtime/tick-plan.ts';

/** What the person did: each event once, with its fields, however many listeners it reached. */
export function inputsByTick(recording: RecordingReader): Map<number, Entry[]> {
  const byTick = new Map<number, Entry[]>();
  const answers = new RecordedAnswers();
  for (const { tick, entries } of recording.records()) {
    const events = new Map<string, Entry>();
    for (const plan of planOf(entries).tasks) {
      if (!isPersonsInput(taskEntry(plan.task))) continue;
      const { type, at, frame = '' } = plan.task;
      const whole = answers.latest({ kind: INPUT, name: `${type}.whole`, index: 0, frame }, [plan]);
      events.set(`${at} ${type} ${whole}`, eventEntry(type, whole));
    }
    const ofGamepads = entries.filter((entry) => isPersonsInput(entry) && !taskOf(entry));
    if (events.size + ofGamepads.length > 0) byTick.set(tick, [...events.values(), ...ofGamepads]);
  }
  return byTick;
}

function eventEntry(type: string, whole: Wire = []): Entry {
  const fields = fieldsOfWhole(type, whole).filter(([, value]) => value !== false);
  const target = whole[1] ? { target: whole[1] } : {};
  return { kind: INPUT, name: '', value: { type, ...target, ...Object.fromEntries(fields) } };
}
