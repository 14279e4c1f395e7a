import type { Locate } from '../../format/source-location.ts';
import type { Replayer } from '../../run/session.ts';
import { diagnose } from '../diagnose.ts';
import type { DiagnosisResult, SourceReader } from '../diagnosis.ts';
import type { Recording } from '../recording.ts';
import { Replayers } from '../replayers.ts';
import type { EnginePlan, Investigation, OtherReplay, Tracer } from '../tracer.ts';
import type { FileComparison } from '../two-files.ts';
import { compareWithOlder, compareWithState } from './comparisons.ts';
import { diagnoseMatch, RECORD_EVIDENCE } from './lockstep.ts';
import type { Baseline } from './runs/baseline.ts';
import type { DebugBuild } from './runs/debug-build.ts';
import { DivergenceSearch, type SearchOptions } from './search/divergence-search.ts';
import { varyConditions } from './varied-runs.ts';

type ModulePlan = EnginePlan &
  SearchOptions & {
    /** For the plain replay. */
    local?: unknown;
    older?: DebugBuild;
    start(engine: string): Promise<Replayer>;
  };

/** Runs a JavaScript or Lua game in this process, as often and in as many ways as it takes. */
export class ModuleTracer implements Tracer {
  readonly debugBuild: DebugBuild;
  readonly plan: ModulePlan;
  readonly embeddedSource: SourceReader;
  private readonly browsers: Replayers;

  constructor(debugBuild: DebugBuild, plan: ModulePlan) {
    this.debugBuild = debugBuild;
    this.plan = plan;
    this.embeddedSource = debugBuild.build.embeddedSource;
    this.browsers = new Replayers(plan.tickTimeout);
  }

  readonly locate: Locate = (error) => this.debugBuild.framesIn(Object(error).stack)[0];

  async investigate(recording: Recording): Promise<Investigation> {
    const { debugBuild, plan } = this;
    const { local, older, thorough } = plan;
    const search = await DivergenceSearch.start(
      { debugBuild, recording, condition: { local } },
      plan,
    );
    const { baseline, tried, notes, hazards } = search;
    return {
      verdict: baseline.verdict,
      onlyResultDiffers: baseline.verdict.status !== baseline.stateVerdict.status,
      tried,
      notTried: thorough ? () => search.notTried : undefined,
      notes,
      hazards,
      advice: RECORD_EVIDENCE,
      compareWithOlder: older && (() => compareWithOlder(baseline, older)),
      varyConditions: () => varyConditions(search, thorough),
      replayIn: (engine) => this.replayIn(engine, baseline),
    };
  }

  diagnosePair(
    pair: readonly [Recording, Recording],
    files: FileComparison,
  ): Promise<DiagnosisResult> {
    const { debugBuild, plan } = this;
    const alone = new ModuleTracer(debugBuild, { ...plan, otherEngines: [] });
    return diagnoseMatch(debugBuild, pair, files, plan, (file) => diagnose(alone, file));
  }

  close(): Promise<void> {
    return this.browsers.close();
  }

  private async replayIn(engine: string, baseline: Baseline): Promise<OtherReplay> {
    const { recording } = baseline.config;
    const { local } = this.plan;
    // One browser at a time.
    await this.browsers.close();
    const replayer = await this.browsers.add(this.plan.start(engine));
    return {
      verdict: await this.browsers.verify(replayer, recording, { local }),
      async compareAt(tick, isExpected) {
        const session = await replayer.open(recording.reader, { local, checks: 'none' });
        await session.runTo(tick);
        return compareWithState(baseline, tick, await session.state(), isExpected);
      },
    };
  }
}
