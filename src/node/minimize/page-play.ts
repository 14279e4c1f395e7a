import type { Entry } from '../../format/entries.ts';
import type { RecordingReader } from '../../format/recording-reader.ts';
import { BOOKMARK, CRASH, isFact, VIEW } from '../../journal/journal.ts';
import { baseKind } from '../../journal/outcome.ts';
import {
  CHECK,
  isAddress,
  isPersonsInput,
  streamOf,
  type Task,
  taskEntry,
  taskOf,
  timesOf,
  UNHEARD_EVENT,
} from '../../page/runtime/schema.ts';
import {
  type EditablePlay,
  fileOfTicks,
  isWithin,
  type PlayedEvent,
  type Span,
  timeAfterCuts,
} from './play.ts';

/** A task with what it read, or entries that belong to no task. */
type Part = { task?: Task; entries: Entry[]; event?: PlayedEvent };

/** In tenths of a millisecond: about a frame. */
const STEP = 160;
/** An answer with such an index is for no read, and only tells later tasks what the last answer was. */
const UNREAD = 1_000_000;

/** A page's time is that of its tasks. An event is all of the tasks of its listeners. */
export function pagePlay(recording: RecordingReader): EditablePlay {
  const ticks = Array.from(recording.records(), ({ entries }) => partsOf(entries));
  const events = markEvents(ticks.flat());
  const length = Math.round(10 * (timesOf(recording).at(-1) ?? 0));
  return {
    events,
    length,
    step: STEP,
    seconds: length / 10_000,
    edited: (kept, cuts) => fileOfTicks(recording.header, editedTicks(ticks, kept, cuts)),
  };
}

function partsOf(entries: readonly Entry[]): Part[] {
  const parts: Part[] = [{ entries: [] }];
  for (const entry of entries) {
    const { kind, name } = entry;
    const task = taskOf(entry);
    const isOfTick =
      kind === VIEW || kind === BOOKMARK || isFact(baseKind(kind)) || isAddress(entry);
    const isDropped =
      kind === CRASH ||
      (kind === CHECK && name !== 'timers') ||
      (kind === VIEW && name.startsWith(UNHEARD_EVENT));
    if (task) parts.push({ task, entries: [] });
    else if (!isDropped) parts[isOfTick ? 0 : parts.length - 1].entries.push(entry);
  }
  return parts;
}

/** A file leaves out an answer that repeats the last. Each event gets its own here, as the one before may go. */
function markEvents(parts: Part[]): PlayedEvent[] {
  const events: PlayedEvent[] = [];
  const latest = new Map<string, Entry>();
  for (const part of parts) {
    const { task, entries } = part;
    if (task?.source !== 'event' || !isPersonsInput(taskEntry(task))) continue;
    const [again] = ['again', 'whole'].map((field) => {
      const name = `${task.type}.${field}`;
      const key = `${task.frame} ${name}`;
      const own = entries.find((entry) => entry.name === name);
      const answer = own ?? latest.get(key);
      if (answer) latest.set(key, answer);
      if (answer && !own) entries.unshift(answer);
      return Object(answer?.value)[1];
    });
    if (again !== true || events.at(-1)?.type !== task.type) {
      events.push({ type: task.type, at: task.at });
    }
    part.event = events.at(-1);
  }
  return events;
}

function editedTicks(
  ticks: Part[][],
  kept: ReadonlySet<PlayedEvent>,
  cuts: readonly Span[],
): Entry[][] {
  /** The last task that stays, and the last answers of those that have gone since. */
  let carrier: Entry[] = [];
  const carried = new Map<string, Entry>();
  const handOver = (): void => {
    for (const entry of carried.values()) {
      carrier.push({ ...entry, value: [UNREAD, ...(entry.value as unknown[]).slice(1)] });
    }
    carried.clear();
  };
  const edited = ticks.map((parts, tick) =>
    parts.flatMap(({ task, entries, event }): Entry[][] => {
      if (!task) return [entries];
      if (streamOf(parts[0].entries)) {
        return [[taskEntry({ ...task, at: timeAfterCuts(task.at, cuts) }), ...entries]];
      }
      const passesTime = task.source === 'frame' || task.source === 'timer';
      const isLast = tick === ticks.length - 1;
      const isCut = event ? !kept.has(event) : passesTime && !isLast && isWithin(task.at, cuts);
      if (isCut) {
        const answers = task.frame ? [] : entries.filter(({ value }) => Array.isArray(value));
        for (const entry of answers) carried.set(`${entry.kind} ${entry.name}`, entry);
        return [];
      }
      handOver();
      // Without their checks, a rerun takes the timers for new ones, and runs each when it is due.
      const own = cuts.length > 0 ? entries.filter(({ kind }) => kind !== CHECK) : entries;
      carrier = [taskEntry({ ...task, at: timeAfterCuts(task.at, cuts) }), ...own];
      return [carrier];
    }),
  );
  return edited.map((parts) => parts.flat()).filter((entries) => entries.length > 0);
}
