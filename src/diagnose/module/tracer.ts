import type { Locate } from '../../format/source-location.ts';
import type { Replayer } from '../../run/session.ts';
import { diagnose } from '../diagnose.ts';
import type { DiagnosisResult, SourceReader } from '../diagnosis.ts';
import type { Recording } from '../recording.ts';
import { Replayers } from '../replayers.ts';
import type { Investigation, OtherReplay, Tracer } from '../tracer.ts';
import type { FileComparison } from '../two-files.ts';
import { compareWithOlder, compareWithState } from './comparisons.ts';
import { diagnoseMatch, RECORD_EVIDENCE } from './lockstep.ts';
import type { Baseline } from './runs/baseline.ts';
import type { DebugBuild } from './runs/debug-build.ts';
import type { SearchOptions } from './search/divergence-search.ts';
import { DivergenceSearch } from './search/divergence-search.ts';
import { varyConditions } from './varied-runs.ts';

type ModuleTracerOptions = SearchOptions &
  Pick<Tracer, 'otherEngines' | 'alwaysTriesEngines' | 'say'> & {
    /** For the plain replay. */
    local?: unknown;
    older?: DebugBuild;
    tickTimeout: number;
    start(engine: string): Promise<Replayer>;
  };

/** Runs a JavaScript or Lua game in this process, as often and in as many ways as it takes. */
export class ModuleTracer implements Tracer {
  readonly engine = 'Node';
  readonly otherEngines: readonly string[];
  readonly alwaysTriesEngines: boolean;
  readonly embeddedSource: SourceReader;
  readonly say: Tracer['say'];
  readonly debugBuild: DebugBuild;
  private readonly options: ModuleTracerOptions;
  private readonly browsers: Replayers;

  constructor(debugBuild: DebugBuild, options: ModuleTracerOptions) {
    this.debugBuild = debugBuild;
    this.options = options;
    this.otherEngines = options.otherEngines;
    this.alwaysTriesEngines = options.alwaysTriesEngines;
    this.embeddedSource = debugBuild.build.embeddedSource;
    this.say = options.say;
    this.browsers = new Replayers(options.tickTimeout);
  }

  readonly locate: Locate = (error) => this.debugBuild.framesIn(Object(error).stack)[0];

  async investigate(recording: Recording): Promise<Investigation> {
    const { debugBuild, options } = this;
    const { local, older, thorough } = options;
    const search = await DivergenceSearch.start(
      { debugBuild, recording, condition: { local } },
      options,
    );
    const { baseline, tried, notes, hazards } = search;
    return {
      verdict: baseline.verdict,
      tried,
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
    const { debugBuild, options } = this;
    const alone = new ModuleTracer(debugBuild, { ...options, otherEngines: [] });
    return diagnoseMatch(debugBuild, pair, files, options, (file) => diagnose(alone, file));
  }

  close(): Promise<void> {
    return this.browsers.close();
  }

  private async replayIn(engine: string, baseline: Baseline): Promise<OtherReplay> {
    const { recording } = baseline.config;
    const { local } = this.options;
    // One browser at a time.
    await this.browsers.close();
    const replayer = await this.browsers.add(this.options.start(engine));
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
