import { damaged } from '../format/errors.ts';
import type { RecordingReader } from '../format/recording-reader.ts';
import { rulesOf } from '../format/versions.ts';
import { BOOKMARK } from '../journal/journal.ts';
import { drawsIn } from './draw-count.ts';
import type { GameSource } from './game.ts';
import { checkKind, compareBuilds } from './policy.ts';
import { openRecorder } from './record.ts';
import type { Recorder, TickObserver } from './recorder.ts';
import { RerunJournal } from './rerun-journal.ts';
import { firstCrashTick, RerunLog, type RerunReport } from './rerun-outcome.ts';
import { TaskOutcomes } from './rerun-tasks.ts';
import type { Simulation } from './simulation.ts';

// Plays a module game's recorded input on today's code, and records that anew.

type RerunListeners = {
  onTick?(tick: number): void;
  /** Asked after each tick. True ends the rerun there. */
  isOver?(simulation: Simulation): boolean;
};

export async function rerunModule(
  source: GameSource,
  recording: RecordingReader,
  { onTick, isOver }: RerunListeners = {},
): Promise<RerunReport> {
  const { header, lastTick } = recording;
  checkKind(header, 'module');
  if (lastTick < 0) throw damaged('it ends before its first tick');
  const log = new RerunLog(firstCrashTick(recording));
  const journal = new RerunJournal(recording, log);
  const { seed, startTime, params, local, checkEvery } = header;
  const zone = { name: header.zone, offsetAt: () => header.zoneOffsetMinutes * 60_000 };
  const host = { ...journal.saves(), zone, audio: false as const };
  const onWarning = (message: string): void => log.note(message);
  const options = {
    seed,
    startTime,
    params,
    local,
    checkEvery,
    host,
    onWarning,
    from: recording.start?.snapshot,
  };
  let latest: Simulation | undefined;
  const observer: TickObserver = {
    afterTick: (simulation) => (latest = simulation),
    attachments: () => [],
  };
  const run = await openRecorder(source, options, { journal, observer, runsTasks: false });
  compareBuilds(header, { ...run.header });
  const outcomes = new TaskOutcomes(recording, log);

  for (const record of recording.records()) {
    journal.begin(record);
    for (const input of outcomes.inputsFor(record, run.pendingTasks)) {
      if (input.type === 'task') run.deliver(input);
      else run.input(input);
    }
    for (const { kind, name } of record.entries) if (kind === BOOKMARK) run.bookmark(name);
    try {
      run.step();
    } catch (thrown) {
      log.threw(record.tick, thrown);
      break;
    }
    journal.end();
    onTick?.(record.tick);
    if (latest && isOver?.(latest)) break;
  }
  return conclude(run, recording, log, journal.hasAsserts);
}

function conclude(
  run: Recorder<unknown>,
  recording: RecordingReader,
  log: RerunLog,
  hasAsserts: boolean,
): RerunReport {
  const bytes = run.finish();
  const { endResult, lastTick } = recording;
  let result: unknown;
  try {
    if (!log.hasCrashed) result = run.result();
  } catch (thrown) {
    log.threw(run.tick, thrown);
  }
  if (endResult && !log.hasCrashed) log.compareStored('result', lastTick, endResult, result);
  if (!endResult && log.crashTick > lastTick) {
    const compared = hasAsserts ? 'only its asserts were compared' : 'only a crash could fail it';
    log.note(`${whyNoResult(recording)}, so ${compared}.`);
  }
  log.noteDraws(drawsIn(recording), run.randomDraws);
  const report = log.report(run.tick, result, bytes);
  run.dispose();
  return report;
}

function whyNoResult({ header, complete }: RecordingReader): string {
  if (!rulesOf(header.formatVersion).hashesAllState)
    return 'A file of format version 1 holds no result';
  return complete
    ? 'The game had no result() when it was recorded'
    : 'The file was cut short and holds no result';
}
