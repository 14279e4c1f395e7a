import type { Entry } from '../../format/entries.ts';
import { splitEntry } from '../../format/entries.ts';
import { deserializeError } from '../../format/error-data.ts';
import { RecordingReader } from '../../format/recording-reader.ts';
import { RecordingWriter } from '../../format/recording-writer.ts';
import { printable } from '../../format/text.ts';
import { rulesOf } from '../../format/versions.ts';
import type { Evaluator } from '../../query/query.ts';
import { ScriptEvaluator } from '../../query/script-evaluator.ts';
import { UntilCondition } from '../../query/until.ts';
import type { RerunReport } from '../../run/rerun-outcome.ts';
import { failedOutcome, firstCrashTick, RerunLog } from '../../run/rerun-outcome.ts';
import type { Stop } from '../../run/verdict.ts';
import type { Checker } from '../runtime/checks.ts';
import { realOrigin } from '../runtime/natives.ts';
import { ReplayedWorkers } from '../runtime/replayed-workers.ts';
import type { Realm } from '../runtime/runtime.ts';
import type { PageFacts } from '../runtime/schema.ts';
import { CHECK, factsOf, realmEntry, streamOf, watchDigest } from '../runtime/schema.ts';
import type {
  RecordedTick,
  RerunNews,
  RerunTick,
  StreamScript,
  TickEntries,
  WorkerNews,
} from '../runtime/streams.ts';
import { RunningHash } from '../runtime/streams.ts';
import { withoutRecording } from '../runtime/tasks.ts';
import { StreamRerunner } from './stream-rerunner.ts';
import { WatchHistory } from './watch-history.ts';

/** Reruns a recording in the page that it is made in, one tick for each call of `step`. */
export class PageRerunner {
  /** Resolves once tick 0 is over. */
  readonly loaded: Promise<void>;
  /** The last recorded tick that ran, and its entries. */
  tick = -1;
  entries: readonly Entry[] = [];
  stop: Stop | undefined;
  /** Set with `stop`. */
  outcome: RerunReport | undefined;
  private readonly reader: RecordingReader;
  private readonly log: RerunLog;
  private readonly page: StreamRerunner;
  private readonly workers: ReplayedWorkers;
  private readonly writer: RecordingWriter;
  private readonly hash = new RunningHash();
  /** Each stream's ticks. A worker's are taken out when it gets them. */
  private readonly streams = new Map<string, TickEntries[]>([['', []]]);
  private readonly history: WatchHistory | undefined;
  private readonly draws = { recorded: 0, now: 0 };
  private readonly until: { condition: UntilCondition; evaluator: Evaluator } | undefined;
  private failure: string | undefined;

  constructor(
    realm: Realm,
    bytes: Uint8Array,
    { watch, until }: { watch?: string; until?: string },
  ) {
    this.reader = new RecordingReader(bytes);
    const { formatVersion: _, ...header } = this.reader.header;
    this.log = new RerunLog(firstCrashTick(this.reader));
    for (const { tick, entries } of this.reader.records()) {
      const stream = streamOf(entries);
      if (!this.streams.get(stream)?.push({ tick, entries }))
        this.streams.set(stream, [{ tick, entries }]);
      this.draws.recorded += drawsAmong(entries);
    }
    const { origin = realOrigin, watch: digest } = factsOf(this.reader.header);
    const watching = watch === undefined ? undefined : watchDigest(watch);
    if (watching !== undefined && watching === digest)
      this.history = new WatchHistory(this.reader, this.log);
    else this.log.note(whyUnwatched(watching, digest));
    const local: PageFacts = { ...Object(header.local), origin, watch: watching };
    this.writer = new RecordingWriter({ ...header, local });
    this.workers = new ReplayedWorkers(this.reader, () => {});
    const { seed, startTime, zoneOffsetMinutes, lowered } = header;
    const start = { seed, startTime, zoneOffsetMinutes, lowered, origin };
    this.page = new StreamRerunner(
      realm,
      start,
      this.scriptOf('') as StreamScript,
      (news) => this.hearOfWorker(news),
      watch,
    );
    if (until !== undefined) {
      const evaluator = new ScriptEvaluator(until, {
        variables: {},
        aside: (run) => this.checker.aside(run),
      });
      this.until = { condition: new UntilCondition(until), evaluator };
    }
    this.loaded = this.step();
  }

  get checker(): Checker {
    return this.page.session.checker;
  }

  async step(): Promise<void> {
    if (this.stop) return;
    const tick = this.tick + 1;
    const { entries } = withoutRecording(() => this.reader.read(tick));
    const stream = streamOf(entries);
    const { ticks, news } = await this.play(stream, tick);
    const { condition, evaluator } = this.until ?? {};
    if (evaluator) condition?.check(evaluator);
    withoutRecording(() => {
      for (const each of news) this.hear(each, tick);
      for (const each of ticks) this.write(each, tick);
      Object.assign(this, { tick, entries });
      const isOver = this.log.hasCrashed || this.failure || condition?.isReached;
      if (tick === this.reader.lastTick || isOver) this.finish();
      else this.workers.closeEnded(tick);
    });
  }

  private play(stream: string, tick: number): Promise<RerunTick> | RerunTick {
    if (!stream) return this.page.play(tick);
    if (this.workers.nameOf(stream) !== undefined)
      return this.workers.rerun(stream, tick, this.scriptOf(stream));
    const message = "The recording has a worker that today's code does not start.";
    return { ticks: [], news: [{ type: 'note', message }] };
  }

  private scriptOf(stream: string): StreamScript | undefined {
    const ticks = this.streams.get(stream);
    if (ticks) this.streams.set(stream, []);
    const hasSubjects = rulesOf(this.reader.header.formatVersion).storesWholeEvents;
    return ticks?.length ? { ticks, crashTick: this.log.crashTick, hasSubjects } : undefined;
  }

  private hearOfWorker(news: WorkerNews): void {
    if (news.type === 'started' && !this.streams.has(news.id)) {
      this.log.note(
        `The recording has nothing of the worker ${printable(news.name)}, so that is not run.`,
      );
    }
    this.workers.hear(news);
  }

  private hear(news: RerunNews, tick: number): void {
    if (news.type === 'change') this.log.change(news.change);
    else if (news.type === 'crash') this.log.threw(tick, deserializeError(news.error));
    else if (news.type === 'regrouped') this.history?.ignoreSteps();
    else if (news.type === 'note') this.log.note(news.message);
    else this.failure ??= news.message;
  }

  private write({ stream, entries, running }: RecordedTick, tick: number): void {
    const all = stream ? [realmEntry(stream), ...entries] : entries;
    this.writer.addTick(all.map(splitEntry), this.hash.after(stream, running));
    this.draws.now += drawsAmong(entries);
    this.history?.add(tick, entries, this.checker.watched);
  }

  private finish(): void {
    const { log, tick, failure, draws } = this;
    if (!log.hasCrashed && !failure) this.history?.compare();
    if (log.crashTick > tick) log.noteDraws(draws.recorded, draws.now);
    const isSound = log.hasCrashed || !failure;
    const bytes = isSound ? this.writer.bytes(this.page.session.ending()) : undefined;
    this.outcome = isSound
      ? log.report(tick, this.checker.watched, bytes)
      : { ...failedOutcome(failure), ticks: tick };
    if (this.until) this.outcome.until = this.until.condition.outcome;
    const { status, message = '', thrown } = this.outcome;
    const ending = status === 'crashed' || status === 'error' ? status : 'match';
    this.stop = { status: ending, tick, message, thrown: thrown && deserializeError(thrown) };
  }
}

function drawsAmong(entries: readonly Entry[]): number {
  return entries.reduce(
    (sum, { kind, name, value }) => sum + (kind === CHECK && name === 'random' ? Number(value) : 0),
    0,
  );
}

function whyUnwatched(now: string | undefined, recorded: string | undefined): string {
  const outcome = 'so only a crash or lost input could fail it';
  if (recorded === undefined) return `It was recorded with no watched value, ${outcome}.`;
  return `It was recorded with ${now === undefined ? 'a' : 'another'} --watch, ${outcome}. Give the same one.`;
}
