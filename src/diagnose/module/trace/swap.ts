import { shrink } from '../../shrink.ts';
import { compareHeaps, type HeapDifference } from '../heap/compare.ts';
import { follow, formatPath, patternOf } from '../heap/path.ts';
import { Sandbox } from '../runs/sandbox.ts';
import type { Trial } from '../runs/trial.ts';
import type { RewindableRun } from './rewindable-run.ts';

/** What must come out the same in both runs for the step to count as healed. */
export type Goal = (trial: Trial) => unknown;

// Each test runs the step once. Past this many, what is left stays in, needed or not.
const MAX_TESTS = 300;
const MAX_TESTS_FROM_START = 60;
// Chance can heal a step whose cause is a coin flip, but seldom so many times in a row.
const CONFIRMATIONS = 4;
const MAX_ALONE = 20;
const MAX_PAIRED = 10;
// Half of a swapped list may be a cycle, so loops get only so many more turns than in a real run.
const SPARE_TURNS = { times: 10, plus: 100_000 };

/**
 * Copies what differs before `step` from the right run into the wrong one, and returns as few
 * items as still heal the step, grouped by what they are part of. None, if nothing heals it.
 */
export async function swapTest(
  right: RewindableRun,
  wrong: RewindableRun,
  step: number,
  goal: Goal,
): Promise<HeapDifference[][]> {
  const swapper = new Swapper(right, wrong, step, goal);
  const groups = await swapper.prepare();
  if (groups.length === 0) return [];
  const heals = (some: HeapDifference[][]): Promise<boolean> => swapper.heals(some.flat());
  let needed = await healingAlone(groups, heals);
  if (!needed && (await heals(groups))) {
    needed = await withoutPairs(await shrink(groups, heals), heals);
  }
  if (!needed) return [];
  const items = new Set(await shrink(needed.flat(), (some) => swapper.heals(some)));
  if (!(await swapper.confirms([...items]))) return [];
  return needed
    .map((group) => group.filter((item) => items.has(item)))
    .filter(({ length }) => length > 0);
}

class Swapper {
  private readonly right: RewindableRun;
  private readonly wrong: RewindableRun;
  private readonly step: number;
  private readonly goal: Goal;
  private wanted: unknown;
  private comparedWith: Trial | undefined;
  private present = new Map<string, HeapDifference>();
  private readonly names = new Map<HeapDifference, string>();
  private tests = 0;
  /** How many turns loops take in the step, in the run where they take more. */
  private turns = 0;

  constructor(right: RewindableRun, wrong: RewindableRun, step: number, goal: Goal) {
    this.right = right;
    this.wrong = wrong;
    this.step = step;
    this.goal = goal;
  }

  /** What differs, in groups. Those that the step looks at come first. */
  async prepare(): Promise<HeapDifference[][]> {
    const { right, wrong, step } = this;
    this.wanted = await this.plainResult(right);
    if ((await this.plainResult(wrong)) === this.wanted) return [];
    await right.goTo(step);
    const trial = await wrong.goTo(step);
    const items = [...this.compare(trial).values()];
    const { roots } = trial;
    const holders = items.map(({ heapPath, whole }) => {
      const { slots, value } = follow(roots, heapPath);
      return (whole ? value : slots.at(-1)?.holder) as object;
    });
    const { accesses } = await wrong.logStep();
    const groups = new Map<string, HeapDifference[]>();
    const accessedFirst = [true, false].flatMap((touched) =>
      items.filter((_, index) => accesses.has(holders[index]) === touched),
    );
    for (const item of accessedFirst) {
      const pattern = patternOf(item.heapPath).replace(/\.\*$/, '');
      if (!groups.get(pattern)?.push(item)) groups.set(pattern, [item]);
    }
    return [...groups.values()];
  }

  async heals(items: HeapDifference[]): Promise<boolean> {
    const most = this.wrong.rewinds ? MAX_TESTS : MAX_TESTS_FROM_START;
    return ++this.tests <= most && this.test(items);
  }

  async confirms(items: HeapDifference[]): Promise<boolean> {
    for (let round = 0; round < CONFIRMATIONS; round++) {
      if ((await this.test([])) || !(await this.test(items))) return false;
    }
    return true;
  }

  private async test(items: HeapDifference[]): Promise<boolean> {
    const { wrong, step } = this;
    const trial = await wrong.goTo(step);
    if (trial !== this.comparedWith) this.compare(trial);
    wrong.spoil();
    Sandbox.leave();
    for (const item of items) this.present.get(this.names.get(item) as string)?.copy();
    const stop = trial.accessLogger.limitTurns(SPARE_TURNS.times * this.turns + SPARE_TURNS.plus);
    return trial.runTo(step + 1, () => this.goal(trial) === this.wanted).finally(stop);
  }

  /** Runs the step twice, which shows whether going back by checkpoint works for this game. */
  private async plainResult(rewindable: RewindableRun): Promise<unknown> {
    const run = async (): Promise<unknown> => {
      const trial = await rewindable.goTo(this.step);
      rewindable.save();
      const stop = trial.accessLogger.limitTurns(Number.POSITIVE_INFINITY);
      const result = await trial.runTo(this.step + 1, this.goal);
      this.turns = Math.max(this.turns, stop());
      return result;
    };
    const result = await run();
    if (!rewindable.rewinds || result === (await run())) return result;
    rewindable.rewinds = false;
    return run();
  }

  /** A run that began anew has other objects, so items are found again by name. */
  private compare(trial: Trial): Map<string, HeapDifference> {
    this.comparedWith = trial;
    this.present = new Map();
    for (const item of compareHeaps(this.right.trial.roots, trial.roots)) {
      const name = `${this.present.size} ${formatPath(item.heapPath)}`;
      this.present.set(name, item);
      this.names.set(item, name);
    }
    return this.present;
  }
}

type Heals<Part> = (some: Part[]) => Promise<boolean>;

/** Most faults have one cause, and trying it alone cannot upset a cache by swapping half of it. */
async function healingAlone<Part>(parts: Part[], heals: Heals<Part>): Promise<Part[] | undefined> {
  for (const part of parts.slice(0, MAX_ALONE)) if (await heals([part])) return [part];
  return undefined;
}

/** A cache's key and value are harmless together, though neither can be dropped alone. */
async function withoutPairs<Part>(parts: Part[], heals: Heals<Part>): Promise<Part[]> {
  if (parts.length < 3 || parts.length > MAX_PAIRED) return parts;
  for (const [index, first] of parts.entries()) {
    for (const second of parts.slice(index + 1)) {
      const rest = parts.filter((part) => part !== first && part !== second);
      if (await heals(rest)) return withoutPairs(rest, heals);
    }
  }
  return parts;
}
