import { messageOf } from '../../../format/errors.ts';
import { printable } from '../../../format/text.ts';
import { sameDigest } from '../../../state/digest.ts';
import type { Cause } from '../../diagnosis.ts';
import { SEE_RECIPES } from '../../wording.ts';
import { Baseline, type Divergence, runBeside } from '../runs/baseline.ts';
import {
  CONDITION_NAMES,
  type Condition,
  type ConditionName,
  conditionName,
  describeCondition,
  USUAL_CONDITIONS,
} from '../runs/condition.ts';
import type { RunConfig, Trial } from '../runs/trial.ts';
import {
  guessLocals,
  recordedConditions,
  repeatsFor,
  variedConditions,
  watchLocal,
} from './conditions-to-try.ts';
import {
  changedConstants,
  drawFailureOf,
  isOutsideTick,
  otherResult,
  stateChangesInDraw,
  weakReferenceHazards,
} from './hazards.ts';

export type SearchOptions = {
  /** Goes on after the first disagreement, to find every fault. */
  thorough?: boolean;
  /** Other viewers to try. */
  locals?: readonly unknown[];
  /** The usual ones unless given. */
  conditions?: readonly ConditionName[];
  say?(message: string): void;
};

// Where one of several restores made the run differ, this many are tried alone.
const MAX_SINGLE_RESTORES = 4;
const FURTHER_TICKS = 3600;

const NOTHING_TO_TRY: Partial<Record<ConditionName, string>> = {
  draw: 'the game has no draw',
  viewer: 'the game read nothing of ctx.local',
  snapshot: 'no tick was played',
  timers: 'the logic set no timer and has no promise',
  gc: 'the logic made no weak reference',
  constant: 'the game lists nothing as constant',
  pairs: 'it is not a Lua game',
};

/** The search for runs that leave a plain replay, and what was noticed on the way. */
export class DivergenceSearch {
  baseline!: Baseline;
  readonly divergences: Divergence[] = [];
  readonly hazards: Cause[] = [];
  readonly notes = new Set<string>();
  readonly tried = new Set<string>();
  private readonly options: SearchOptions;
  private readonly localKeys = new Set<string>();
  /** Each condition that a run was made under, or with the reason why that was not to the end. */
  private readonly attempted = new Map<ConditionName, string | undefined>();
  private usesContextInDraw = false;

  private constructor(options: SearchOptions) {
    this.options = options;
  }

  /** Makes the plain replay. */
  static async start(config: RunConfig, options: SearchOptions): Promise<DivergenceSearch> {
    const search = new DivergenceSearch(options);
    const { traceable, localKeys } = config.debugBuild.build;
    const watchedLocal = traceable
      ? watchLocal(config.condition.local, search.localKeys)
      : undefined;
    for (const key of localKeys) search.localKeys.add(key);
    search.baseline = await Baseline.run(config, { watchedLocal });
    if (search.wants('gc')) search.hazards.push(...weakReferenceHazards(search.baseline.trial));
    if (search.wants('constant') && search.baseline.trial.simulation.game.constant?.length) {
      search.tried.add('a replay that compares each `constant` on every tick');
      search.attempted.set('constant', undefined);
      search.hazards.push(...(await changedConstants(search.baseline)));
    }
    return search;
  }

  /** The run that tells most: one that agrees with the file, or diverges where the file does. */
  get best(): Divergence | undefined {
    const { divergences, baseline } = this;
    return (
      divergences.find(({ agrees }) => agrees) ??
      divergences.find(({ tick }) => baseline.divergesAt(tick)) ??
      divergences.toSorted((first, second) => first.tick - second.tick)[0]
    );
  }

  /** The wanted conditions that were not tried, or not to the end, each with the reason. */
  get notTried(): string[] {
    const stopped = this.divergences.length > 0 && this.attempted.size === 1;
    return CONDITION_NAMES.filter((name) => this.wants(name)).flatMap((name) => {
      const skipped = stopped ? 'plain replays differ already' : NOTHING_TO_TRY[name];
      const reason = this.attempted.has(name) ? this.attempted.get(name) : skipped;
      return reason ? `${name}: ${reason}` : [];
    });
  }

  async run(): Promise<void> {
    const { baseline, options } = this;
    const repeats = Array.from({ length: repeatsFor(baseline) }, () => baseline.config.condition);
    // A game that differs from itself would seem to differ under every other condition too.
    const isShort = repeats.length > 1 || !baseline.diverged;
    if (isShort && (await this.isUnrepeatable(repeats))) return;
    await this.tryAll(recordedConditions(baseline));
    if (!isShort && !this.isOver && (await this.isUnrepeatable(repeats))) return;
    await this.tryAll(variedConditions(baseline, options.locals ?? []));
    const { local } = baseline.config.condition;
    if (this.usesContextInDraw) await this.tryAll([{ draws: 1, local, opensContext: true }]);
    // A `draw` that is at fault already would make every viewer seem to be.
    const drawsHarmlessly = !this.divergences.some(({ config }) => config.condition.draws);
    const mayDraw = drawsHarmlessly && this.wants('draw');
    const draws = baseline.trial.simulation.game.draw && mayDraw ? 1 : undefined;
    for (const guess of guessLocals(this.localKeys, baseline)) {
      if (this.isOver || (await this.tryOne({ draws, local: guess }, true))) break;
    }
    if (baseline.diverged && this.divergences.length === 0) await this.drawFurther();
  }

  /** A `draw` that goes by chance or by the clock does its harm at another tick each time. */
  private async drawFurther(): Promise<void> {
    const { config, lastTick, trial } = this.baseline;
    const { recording } = config;
    const until = Math.min(recording.lastTick, lastTick + FURTHER_TICKS);
    if (until === lastTick || !trial.record || !recording.draws.some(Boolean)) return;
    const longer = await Baseline.run(config, { until });
    const condition: Condition = { draws: 'recorded', local: recording.header.local };
    const drawing = await runBeside(longer, { ...config, condition });
    drawing.trial.dispose();
    if (drawing.divergence) this.divergences.push({ ...drawing.divergence, agrees: false });
  }

  private wants(name: ConditionName): boolean {
    return (this.options.conditions ?? USUAL_CONDITIONS).includes(name);
  }

  private get isOver(): boolean {
    if (this.options.thorough) return false;
    return this.divergences.some(({ agrees }) => agrees || !this.baseline.diverged);
  }

  private async isUnrepeatable(repeats: Condition[]): Promise<boolean> {
    for (const condition of repeats) if (!this.isOver) await this.tryOne(condition);
    return this.divergences.some(
      ({ config }) => config.condition === this.baseline.config.condition,
    );
  }

  private async tryAll(conditions: Condition[]): Promise<void> {
    for (const condition of conditions) if (!this.isOver) await this.tryOne(condition);
  }

  /** Whether the run left the baseline. A guessed `local` may be one that the game cannot take. */
  private async tryOne(condition: Condition, guessed = false): Promise<boolean> {
    const name = conditionName(condition, this.baseline.config.condition);
    if (!this.wants(name)) return false;
    if (!this.attempted.has(name)) this.attempted.set(name, undefined);
    const label = describeCondition(condition);
    if (!guessed && !this.tried.has(label)) this.options.say?.(`Trying ${label}`);
    this.tried.add(label);
    try {
      let divergence = await this.attempt(condition, guessed);
      if (divergence && condition.restoresAt) divergence = await this.narrowed(divergence);
      if (!divergence || (guessed && divergence.failure)) return false;
      this.divergences.push(divergence);
      return true;
    } catch (error) {
      this.giveUp(
        condition,
        'its run failed',
        `Could not make ${label}: ${printable(messageOf(error))}`,
      );
      return false;
    }
  }

  private giveUp(condition: Condition, reason: string, note: string): void {
    const name = conditionName(condition, this.baseline.config.condition);
    this.attempted.set(name, reason);
    // A run with several restores is tried again with fewer, under another label.
    const label = describeCondition(condition);
    for (const each of this.tried) {
      if (each === label || (condition.restoresAt && each.includes('snapshot')))
        this.tried.delete(each);
    }
    this.notes.add(note);
  }

  private async attempt(condition: Condition, guessed = false): Promise<Divergence | undefined> {
    const config = { ...this.baseline.config, condition };
    const watches = condition.draws === 1 && !guessed && !condition.opensContext;
    let dirtyTick: number | undefined;
    const beforeTick = ({ playback, simulation }: Trial): void => {
      const { lastHash, tick } = playback;
      if (dirtyTick !== undefined || !lastHash) return;
      if (!sameDigest(simulation.hash(), lastHash)) dirtyTick = tick + 1;
    };
    const { trial, divergence } = await runBeside(this.baseline, config, {
      watchedLocal: watches ? watchLocal(condition.local, this.localKeys) : undefined,
      beforeTick: watches && !this.baseline.diverged ? beforeTick : undefined,
    });
    const { stateVerdict: verdict } = this.baseline;
    const comparesResults = verdict.status === 'match' && !divergence && trial.record;
    if (comparesResults && !this.hazards.some(({ kind }) => kind === 'result')) {
      const found = otherResult(trial, verdict);
      const closure = found.length > 0 && condition.restoresAt && this.baseline.closurePath;
      if (closure) this.noteClosure(condition, closure);
      else this.hazards.push(...found);
    }
    // A recording ends where `draw` throws, so the frame after its last tick counts too.
    if (watches && !divergence && trial.record) trial.draw();
    const failure = guessed ? undefined : drawFailureOf(trial);
    if (typeof failure === 'string') this.giveUp(condition, 'draw threw', failure);
    else if (failure) {
      this.usesContextInDraw = true;
      this.hazards.push(failure);
    }
    trial.dispose();
    if (dirtyTick !== undefined && dirtyTick !== divergence?.tick) {
      this.hazards.push(...(await stateChangesInDraw(config, dirtyTick)));
    }
    return divergence;
  }

  private noteClosure(condition: Condition, path: string): void {
    this.giveUp(
      condition,
      "the state holds a library's closure",
      "Snapshots were not tried to the end: they cannot copy the variables of a library's " +
        `functions, such as ${printable(path, 200)}. ` +
        `Replays are exact, but seeking back starts from tick 0. ${SEE_RECIPES}`,
    );
  }

  /** The same fault with a single restore, where one is enough. */
  private async narrowed(divergence: Divergence): Promise<Divergence | undefined> {
    if (isOutsideTick(divergence.failure?.thrown)) {
      this.giveUp(
        divergence.config.condition,
        'the state holds a part of ctx',
        'Snapshots were not tried to the end: the state holds a part of ctx, ' +
          'which no other instance can use.',
      );
      return undefined;
    }
    const { condition } = divergence.config;
    const { closurePath } = this.baseline;
    // With no move to another instance, nothing but the snapshot itself can be to blame.
    if (closurePath && (await this.attempt({ ...condition, keepsInstance: true }))) {
      this.noteClosure(condition, closurePath);
      return undefined;
    }
    const before = (condition.restoresAt ?? []).filter((tick) => tick < divergence.tick);
    if (condition.restoresAt?.length === 1) return divergence;
    for (const tick of before.toReversed().slice(0, MAX_SINGLE_RESTORES)) {
      const single = await this.attempt({ ...condition, restoresAt: [tick] });
      if (single) return single;
    }
    return divergence;
  }
}
