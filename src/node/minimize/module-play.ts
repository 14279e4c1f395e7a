import type { Entry } from '../../format/entries.ts';
import type { RecordingReader } from '../../format/recording-reader.ts';
import { INPUT, isAnswer } from '../../journal/journal.ts';
import type { Input } from '../../sources/input.ts';
import { type EditablePlay, fileOfTicks, isWithin, type PlayedEvent, type Span } from './play.ts';

/** A module game's time is its ticks, counted from the file's first. */
export function modulePlay(recording: RecordingReader, checkEvery: number): EditablePlay {
  const { header, start, firstTick } = recording;
  const lastTick = recording.lastTick - firstTick;
  const eventOf = new Map<Entry, PlayedEvent>();
  const ticks = Array.from(recording.records(), ({ tick, entries }) => {
    for (const entry of entries) {
      const input = entry.value as Input;
      if (entry.kind === INPUT && input.type !== 'task') {
        eventOf.set(entry, { type: input.type, at: tick - firstTick });
      }
    }
    return entries.filter(({ kind }) => kind === INPUT || isAnswer(kind));
  });

  /** What a tick that is cut had goes to the next, so that the game can still ask for its answers. */
  function* editedTicks(
    kept: ReadonlySet<PlayedEvent>,
    cuts: readonly Span[],
  ): Generator<Entry[], void> {
    let waiting: Entry[] = [];
    const answers = new Map<string, Entry>();
    for (const [tick, entries] of ticks.entries()) {
      const isCut = tick < lastTick && isWithin(tick, cuts);
      for (const entry of entries) {
        const event = eventOf.get(entry);
        if (entry.kind !== INPUT && isCut) answers.set(`${entry.kind} ${entry.name}`, entry);
        else if (!event || kept.has(event)) waiting.push(entry);
        if (!isCut) answers.delete(`${entry.kind} ${entry.name}`);
      }
      if (isCut) continue;
      yield [...answers.values(), ...waiting];
      answers.clear();
      waiting = [];
    }
  }

  return {
    events: [...eventOf.values()],
    length: lastTick,
    step: 1,
    seconds: lastTick / header.ticksPerSecond,
    edited: (kept, cuts) => fileOfTicks({ ...header, checkEvery }, editedTicks(kept, cuts), start),
  };
}
