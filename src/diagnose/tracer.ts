// What diagnosis needs of a kind of game. diagnose.ts says in what order it is used.

import type { Locate } from '../format/source-location.ts';
import type { Verdict } from '../run/verdict.ts';
import type { Cause, Diagnosis, DiagnosisResult, SourceReader } from './diagnosis.ts';
import type { Recording } from './recording.ts';
import type { FileComparison } from './two-files.ts';

/** Where a diagnosis replays. */
export type EnginePlan = {
  /** The name of the engine of the plain replay. */
  engine: string;
  /** To try in turn, if the plain replay diverges and nothing else explains it. */
  otherEngines: readonly string[];
  /** Whether to try them even if it matches. */
  alwaysTriesEngines: boolean;
  /** Seconds in which a tick must end, in a browser. */
  tickTimeout: number;
  say(progress: string): void;
};

/** Replays one build in ways that show which line wrote what. */
export interface Tracer {
  readonly plan: EnginePlan;
  readonly embeddedSource?: SourceReader;
  readonly locate: Locate;
  /** Makes the plain replay. */
  investigate(recording: Recording): Promise<Investigation>;
  /** Why two players' recordings of one match differ. The first is taken as the expected one. */
  diagnosePair(
    pair: readonly [Recording, Recording],
    files: FileComparison,
  ): Promise<DiagnosisResult>;
  close(): Promise<void>;
}

/** A plain replay, and the ways to find another run that differs from it. */
export interface Investigation {
  readonly verdict: Verdict;
  /** Set if every check of the state passes, and the verdict is about the stored result. */
  readonly onlyResultDiffers?: boolean;
  readonly tried: Set<string>;
  /** Once conditions have been varied: those that could not be, each with the reason. */
  notTried?(): string[];
  readonly notes: Set<string>;
  /** What is wrong in itself, whether or not two runs have differed for it. */
  readonly hazards: readonly Cause[];
  /** What to do if no run here does what the recorder did. */
  readonly advice: string;
  /** There if an older build was named. It gives nothing if that does just the same. */
  compareWithOlder?(): Promise<Comparison | undefined>;
  /** Runs it in ways that should make no difference. */
  varyConditions?(): Promise<Comparison | undefined>;
  replayIn(engine: string): Promise<OtherReplay>;
}

export type OtherReplay = {
  verdict: Verdict;
  /** `isExpected` if this is the one of the two that agrees with the recording. */
  compareAt(tick: number, isExpected: boolean): Promise<Comparison>;
};

/** The fields in which two runs differ after one tick, with their lines and any causes. */
export type Explanation = Required<
  Pick<Diagnosis, 'compared' | 'differences' | 'findings' | 'notes'>
>;

export type Comparison = Explanation &
  Pick<DiagnosisResult, 'history'> & {
    /** Whether one of the two agrees with the recording where the plain replay does not. */
    reproduced: boolean;
    /** False if the two differ elsewhere than where the plain replay leaves the recording. */
    explainsRecording: boolean;
    /** The verdict of the other run, if that one diverges and the plain replay does not. */
    otherVerdict?: Verdict;
  };
