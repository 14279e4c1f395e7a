import { RetickError } from '../../format/errors.ts';
import type { RecordingReader } from '../../format/recording-reader.ts';
import type { Locate } from '../../format/source-location.ts';
import type { InspectRequest, TickInspection } from '../../page/runtime/inspect-tick.ts';
import type { Replayer } from '../../run/session.ts';
import { couldNotRun, diagnose, divergenceTick } from '../diagnose.ts';
import type { DiagnosisResult } from '../diagnosis.ts';
import type { Recording } from '../recording.ts';
import { Replayers } from '../replayers.ts';
import type { Comparison, EnginePlan, Investigation, OtherReplay, Tracer } from '../tracer.ts';
import type { FileComparison } from '../two-files.ts';
import { differencesOf, type InspectedTick } from './differences.ts';

/** A replayer that can also note all that the page does in one tick. */
export interface InspectableReplayer extends Replayer {
  /** Undefined if the replay does not reach that tick. */
  inspect(recording: RecordingReader, request: InspectRequest): Promise<TickInspection | undefined>;
}

type PagePlan = EnginePlan & {
  start(engine: string): Promise<InspectableReplayer>;
  startOlder?(): Promise<InspectableReplayer>;
};

/** Each line costs a replay. */
const MAX_TRACED = 3;
const NAME_THE_BUILD =
  'A recording holds only hashes of what was drawn and watched. Name the build that made it ' +
  'with --against, to see the draw call or the field and its line.';

/** Compares a page's replays in browsers, by what each draws, shows and has in its watched value. */
export class PageTracer implements Tracer {
  readonly plan: PagePlan;
  readonly locate: Locate;
  private readonly replayers: Replayers;
  private readonly plain: InspectableReplayer;

  private constructor(plan: PagePlan, replayers: Replayers, plain: InspectableReplayer) {
    this.plan = plan;
    this.replayers = replayers;
    this.plain = plain;
    this.locate = plain.locate;
  }

  static async open(plan: PagePlan): Promise<PageTracer> {
    const replayers = new Replayers(plan.tickTimeout);
    return new PageTracer(plan, replayers, await replayers.add(plan.start(plan.engine)));
  }

  async investigate(recording: Recording): Promise<Investigation> {
    const { replayers } = this;
    const { engine, say, start, startOlder } = this.plan;
    say(`Replaying in ${engine}`);
    const verdict = { ...(await replayers.verify(this.plain, recording)), engine };
    const replay = async (starting: Promise<InspectableReplayer>): Promise<OtherReplay> => {
      const other = await replayers.add(starting);
      return {
        verdict: await replayers.verify(other, recording),
        compareAt: (tick, isExpected) => this.compare(recording, tick, other, isExpected),
      };
    };
    return {
      verdict,
      tried: new Set([`a replay in ${engine}`]),
      notes: new Set(),
      hazards: [],
      advice: NAME_THE_BUILD,
      compareWithOlder:
        startOlder &&
        (async () => compareWithOlder(await replay(startOlder()), divergenceTick(verdict))),
      replayIn: (name) => replay(start(name)),
    };
  }

  /** A page follows from its start and its input alone, so any difference there says it all. */
  async diagnosePair(
    [first, second]: readonly [Recording, Recording],
    { facts, checksDifferAt }: FileComparison,
  ): Promise<DiagnosisResult> {
    const fact = facts.find(
      ({ kind, expression }) =>
        kind === 'inputs' || expression === 'seed' || expression === 'startTime',
    );
    if (fact) {
      const { tick = 0, message } = fact;
      return { diagnosis: { status: 'diverged', ticks: tick, tick, message, findings: [fact] } };
    }
    // The file to explain is the one that this build does not give.
    const result = await diagnose(this, first);
    const isSettled = result.diagnosis.status === 'diverged' || checksDifferAt === undefined;
    return isSettled ? result : diagnose(this, second);
  }

  close(): Promise<void> {
    return this.replayers.close();
  }

  private async compare(
    { reader }: Recording,
    tick: number,
    other: InspectableReplayer,
    isExpected: boolean,
  ): Promise<Comparison> {
    this.plan.say(`Comparing tick ${tick} of the two`);
    const [right, wrong] = isExpected ? [other, this.plain] : [this.plain, other];
    const inspect = async (replayer: InspectableReplayer): Promise<InspectedTick | undefined> => {
      const seen = await replayer.inspect(reader, { tick });
      return seen && { seen, locate: replayer.locate };
    };
    const [expected, actual] = [await inspect(right), await inspect(wrong)];
    const found = expected && actual ? differencesOf(expected, actual) : [];
    for (const difference of found.filter(({ traceTarget }) => traceTarget).slice(0, MAX_TRACED)) {
      // If one did not write it at all, the line to see is the one at which the other did.
      for (const replayer of [wrong, right]) {
        if (difference.writtenAt) break;
        const { traceTarget } = difference;
        const writer = (await replayer.inspect(reader, { tick, traceTarget }))?.writer;
        difference.writtenAt = replayer.locate({ stack: writer });
      }
    }
    const differences = found.map(({ traceTarget: _, ...difference }) => difference);
    const compared = { tick, expected: '', actual: '', fields: differences.length };
    return {
      compared,
      differences,
      findings: [],
      notes: [],
      reproduced: isExpected,
      explainsRecording: true,
    };
  }
}

async function compareWithOlder(older: OtherReplay, tick: number): Promise<Comparison | undefined> {
  const { verdict } = older;
  if (couldNotRun(verdict) && verdict.ticks < tick + 1) {
    throw new RetickError('game-failed', `The older build cannot replay it. ${verdict.message}`);
  }
  const comparison = await older.compareAt(tick, true);
  if (divergenceTick(verdict) > tick) return comparison;
  if (comparison.differences.length === 0) return undefined;
  const notes = ['The older build does not agree with the recording either.'];
  return { ...comparison, reproduced: false, notes };
}
