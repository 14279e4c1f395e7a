import { defined } from '../../format/assert.ts';
import { Evidence } from '../../run/evidence.ts';
import type { DisplayList, DivergenceHistory } from '../history.ts';
import { DisplayListScreen } from './display-list.ts';
import { stepOfTick, type TickState, tickStateOf } from './runs/trial.ts';
import { type ComparedRun, type Disagreement, diffTickStates } from './search/explain.ts';
import { RewindableRun } from './trace/rewindable-run.ts';

const TICKS_BEFORE = 20;
const TICKS_AFTER = 240;
const FRAMES_AT = [-1, 0, 15, 60, 120, TICKS_AFTER];

type Follower = {
  tickStateAt(tick: number): Promise<TickState | undefined>;
  displayListAt(tick: number): Promise<DisplayList | null>;
};

export async function historyOf({
  tick,
  expected,
  actual,
}: Disagreement): Promise<DivergenceHistory> {
  const comparedRuns = [expected, actual];
  const recordings = comparedRuns.flatMap(
    (comparedRun) => comparedRun.config?.recording ?? comparedRun.evidenceIn ?? [],
  );
  const first = Math.max(
    tick - TICKS_BEFORE,
    0,
    ...recordings.map(({ reader }) => reader.firstTick),
  );
  const last = Math.min(tick + TICKS_AFTER, ...recordings.map(({ lastTick }) => lastTick));
  const framed = new Set(FRAMES_AT.map((offset) => Math.min(tick + offset, last)));
  const followers = comparedRuns.map((comparedRun) => follow(comparedRun, first, tick));
  const history: DivergenceHistory = { counts: [], frames: [] };
  for (let at = first; at <= last; at++) {
    const [one, other] = [await followers[0].tickStateAt(at), await followers[1].tickStateAt(at)];
    if (one && other) history.counts.push([at, diffTickStates(one, other, 0).total]);
    if (!framed.has(at)) continue;
    const displayLists = [
      await followers[0].displayListAt(at),
      await followers[1].displayListAt(at),
    ];
    if (displayLists.some(Boolean)) history.frames.push({ tick: at, displayLists });
  }
  return history;
}

function follow(
  { config, evidenceIn, tickState }: ComparedRun,
  first: number,
  divergedAt: number,
): Follower {
  if (!config) {
    const samples = evidenceIn && new Evidence(evidenceIn.reader).from(first);
    let sample = samples?.next().value;
    const tickStateAt = async (tick: number): Promise<TickState | undefined> => {
      while (sample && sample.tick < tick) sample = samples?.next().value;
      if (sample && sample.tick === tick) return sample;
      return tick === divergedAt ? tickState : undefined;
    };
    return { tickStateAt, displayListAt: async () => null };
  }
  let screen: DisplayListScreen | undefined;
  const run = new RewindableRun(config, 0, {
    screenFor: (game) => {
      screen = new DisplayListScreen(game);
      return screen;
    },
  });
  return {
    tickStateAt: async (tick) => tickStateOf(await run.goTo(stepOfTick(tick) + 1)),
    async displayListAt(tick) {
      const trial = await run.goTo(stepOfTick(tick) + 1);
      if (!trial.simulation.game.draw) return null;
      // Drawing may be the very fault, so the run goes back to before it afterwards.
      run.save();
      run.spoil();
      trial.draw(0);
      return defined(screen, 'a run that has drawn has a screen').displayList(() => trial.draw());
    },
  };
}
