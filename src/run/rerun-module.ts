import type { TickRecord } from '../format/block-reader.ts';
import { damaged } from '../format/errors.ts';
import type { RecordingReader } from '../format/recording-reader.ts';
import { show } from '../format/text.ts';
import { rulesOf } from '../format/versions.ts';
import { BOOKMARK, INPUT } from '../journal/journal.ts';
import type { Input, TaskOutcome } from '../sources/input.ts';
import { isTaskOutcome } from '../sources/input.ts';
import { drawsIn } from './draw-count.ts';
import type { GameSource } from './game.ts';
import { checkKind, compareBuilds } from './policy.ts';
import { openRecorder } from './record.ts';
import type { Recorder, TickObserver } from './recorder.ts';
import { RerunJournal } from './rerun-journal.ts';
import type { RerunReport } from './rerun-outcome.ts';
import { firstCrashTick, RerunLog } from './rerun-outcome.ts';
import type { Simulation } from './simulation.ts';

// Plays a module game's recorded input on today's code, and records that anew.

export async function rerunModule(
  source: GameSource,
  recording: RecordingReader,
  {
    onTick,
    isOver,
  }: { onTick?(tick: number): void; isOver?(simulation: Simulation): boolean } = {},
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

/** Hands over each recorded outcome at its tick, or as soon after it as the game has begun that task. */
class TaskOutcomes {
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
