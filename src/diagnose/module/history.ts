import { Evidence } from '../../run/evidence.ts';
import { type Sketch, SketchScreen } from './display-list.ts';
import { stepOfTick } from './runs/trial.ts';
import { type Disagreement, diffStills, type Party } from './search/explain.ts';
import { Timeline } from './trace/timeline.ts';
import { type Still, stillOf } from './trace/writers.ts';

/** How two runs went on around the tick at which they parted. */
export type Course = {
  /** How many fields differ after each tick. */
  counts: [tick: number, fields: number][];
  frames: { tick: number; sketches: (Sketch | null)[] }[];
};

const TICKS_BEFORE = 20;
const TICKS_AFTER = 240;
const FRAMES_AT = [-1, 0, 15, 60, 120, TICKS_AFTER];

type Follower = {
  stillAt(tick: number): Promise<Still | undefined>;
  sketchAt(tick: number): Promise<Sketch | null>;
};

export async function courseOf({ tick, expected, actual }: Disagreement): Promise<Course> {
  const parties = [expected, actual];
  const recordings = parties.flatMap((party) => party.side?.recording ?? party.evidenceIn ?? []);
  const first = Math.max(0, tick - TICKS_BEFORE);
  const last = Math.min(tick + TICKS_AFTER, ...recordings.map(({ lastTick }) => lastTick));
  const framed = new Set(FRAMES_AT.map((offset) => Math.min(tick + offset, last)));
  const followers = parties.map((party) => follow(party, first, tick));
  const course: Course = { counts: [], frames: [] };
  for (let at = first; at <= last; at++) {
    const [one, other] = [await followers[0].stillAt(at), await followers[1].stillAt(at)];
    if (one && other) course.counts.push([at, diffStills(one, other, 0).total]);
    if (!framed.has(at)) continue;
    const sketches = [await followers[0].sketchAt(at), await followers[1].sketchAt(at)];
    if (sketches.some(Boolean)) course.frames.push({ tick: at, sketches });
  }
  return course;
}

function follow({ side, evidenceIn, still }: Party, first: number, parted: number): Follower {
  if (!side) {
    const samples = evidenceIn && new Evidence(evidenceIn.reader).from(first);
    let sample = samples?.next().value;
    const stillAt = async (tick: number): Promise<Still | undefined> => {
      while (sample && sample.tick < tick) sample = samples?.next().value;
      if (sample && sample.tick === tick) return sample;
      return tick === parted ? still : undefined;
    };
    return { stillAt, sketchAt: async () => null };
  }
  let screen: SketchScreen | undefined;
  const run = new Timeline(side, 0, {
    screenFor: (game) => {
      screen = new SketchScreen(game);
      return screen;
    },
  });
  return {
    stillAt: async (tick) => stillOf(await run.goTo(stepOfTick(tick) + 1)),
    async sketchAt(tick) {
      const trial = await run.goTo(stepOfTick(tick) + 1);
      if (!trial.simulation.game.draw) return null;
      // Drawing may be the very fault, so the run goes back to before it afterwards.
      run.save();
      run.spoil();
      trial.draw(0);
      return (screen as SketchScreen).sketch(() => trial.draw());
    },
  };
}
