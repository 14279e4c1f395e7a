import { type Entry, splitEntry } from '../../format/entries.ts';
import { RetickError } from '../../format/errors.ts';
import { RecordingWriter } from '../../format/recording-writer.ts';
import { INPUT } from '../../journal/journal.ts';
import { RecordingJournal } from '../../journal/recording.ts';
import { identityOf } from '../../run/game.ts';
import type { Playback } from '../../run/playback.ts';
import { warnerFor } from '../../run/record.ts';
import { Recorder } from '../../run/recorder.ts';
import { nextTurn, realNow, SLICE_MS } from '../../sources/event-loop.ts';
import type { Input, InputEvent } from '../../sources/input.ts';
import { memorySaves } from '../../sources/saves.ts';
import { webSpeaker } from '../../sources/web-speaker.ts';
import { systemZone } from '../../sources/zone.ts';
import { combine, EMPTY_DIGEST, sameDigest } from '../../state/digest.ts';
import type { Seek } from '../replay.ts';
import type { LookAheadSeeker } from './look-ahead-seeker.ts';

/**
 * Makes a live run that has the recording's past, up to the seeker's tick or the last sound one.
 * `fresh` replays that past from tick 0: a restored snapshot could be stale in a way that shows
 * only later, when no recording is left to catch it. Undefined if the seek is cancelled.
 */
export async function takeOver(
  seeker: LookAheadSeeker,
  fresh: Playback,
  onChunk: (piece: Uint8Array) => void,
  { signal, onProgress }: Seek,
): Promise<Recorder<unknown> | undefined> {
  let last = Math.min(seeker.tick, seeker.lastGoodTick);
  const { start, firstTick, schedule } = fresh.reader;
  if (last < firstTick)
    throw new RetickError('invalid-call', 'It has no sound tick to take over from.', {
      method: 'takeOver',
    });
  // A game that has heard that it is closing may never move again.
  if (fresh.reader.read(last).entries.some(isClose)) last--;
  const { simulation } = fresh;
  const { files, lowered } = simulation.instance.build;
  const header = { ...fresh.header, ...identityOf(simulation.game), files, lowered };
  const writer = new RecordingWriter(header, onChunk, start);
  const held = new Map<string, InputEvent>();
  let running = EMPTY_DIGEST;
  let deadline = realNow() + SLICE_MS;
  for (const { tick, entries, draws } of fresh.reader.records()) {
    if (tick > last || !fresh.advance()) break;
    if (tick === start?.tick) running = start.running;
    else if (schedule.includes(tick)) running = combine(running, seeker.hashes.at(tick));
    writer.checkEvery(schedule.intervalAt(tick));
    writer.addTick(entries.map(splitEntry), running, draws);
    for (const { kind, value } of entries) if (kind === INPUT) noteHeld(held, value as Input);
    if (realNow() < deadline) continue;
    onProgress(tick / last);
    await nextTurn();
    if (signal.aborted) return void fresh.dispose();
    deadline = realNow() + SLICE_MS;
  }
  if (fresh.stop || !sameDigest(fresh.hashNow(), seeker.hashes.at(last))) {
    fresh.dispose();
    throw new RetickError('diverged', 'The game does not reach the same state twice.');
  }
  writer.flush();

  // The game goes on with the saves that it has seen, and the viewer's own stay out of it.
  const saves = memorySaves(simulation.knownSaves);
  const journal = new RecordingJournal(fresh.journal.facts);
  simulation.io = { journal, saves: () => saves, zone: systemZone };
  simulation.voices.connect(webSpeaker(simulation.game.sounds));
  const run = new Recorder({ simulation, journal, writer, header, running, warn: warnerFor() });
  run.bookmark('Taken over');
  for (const release of held.values()) run.input(release);
  return run;
}

function isClose({ kind, value }: Entry): boolean {
  return kind === INPUT && (value as Input).type === 'close';
}

/** Keeps the event that would let go of each thing that is down, since the new player holds none. */
function noteHeld(held: Map<string, InputEvent>, input: Input): void {
  if (input.type === 'keydown' || input.type === 'keyup') {
    const { code, key } = input;
    if (input.type === 'keyup') held.delete(code);
    else held.set(code, { type: 'keyup', code, key });
  } else if (input.type === 'pointerdown' || input.type === 'pointerup') {
    const name = `${input.pointerId} ${input.button}`;
    if (input.type === 'pointerup') held.delete(name);
    else held.set(name, { ...input, type: 'pointerup' });
  } else if (input.type === 'gamepad') {
    held.set(`pad ${input.index}`, { ...input, connected: false, buttons: [], axes: [] });
  } else if (input.type === 'blur') {
    held.set('window', { type: 'focus' });
  } else if (input.type === 'focus') {
    held.delete('window');
  }
}
