import type { SourceLocation } from '../../../format/source-location.ts';
import { joinPath } from '../../../format/text.ts';
import { sameValue } from '../../../format/values.ts';
import type { Variable } from '../../../query/interpreter.ts';
import type { Cause } from '../../diagnosis.ts';
import { shrink } from '../../shrink.ts';
import { wordCause } from '../../wording.ts';
import type { Condition } from '../runs/condition.ts';
import { type RunConfig, stepOfTick, Trial, tickOfStep } from '../runs/trial.ts';
import { inProject, interpreterIn, linesNaming, traceLines } from './lines.ts';

// Proves causes in a game of another language: each is undone, and the tick must then come out right.

type Pair = readonly [expected: RunConfig, actual: RunConfig];
type Facts = Omit<Cause, 'message' | 'proven'>;

const MAX_ROOTS = 3;

/** `ran` are the lines of the tick, in either run. */
export async function interpretedCauses(
  pair: Pair,
  tick: number,
  ran: SourceLocation[],
): Promise<Cause[]> {
  const wanted = await outcomeOf(pair[0], tick);
  if (wanted === (await outcomeOf(pair[1], tick))) return [];
  const inTick = ran.filter(({ phase }) => phase !== 'draw');
  const search = { pair, tick, wanted, inTick };
  const found = (await reordered(search)) ?? (await localKeys(search)) ?? (await variables(search));
  return found.map((facts) => ({
    ...facts,
    tick,
    proven: true,
    message: wordCause({ ...facts, tick, proven: true }),
  }));
}

type Search = { pair: Pair; tick: number; wanted: string; inTick: SourceLocation[] };

async function outcomeOf(
  config: RunConfig,
  tick: number,
  beforeTick?: (trial: Trial) => void,
): Promise<string> {
  const trial = await Trial.start(config);
  await trial.runTo(stepOfTick(tick), beforeTick);
  const outcome = await trial.runTo(stepOfTick(tick) + 1, () => trial.outcome);
  trial.dispose();
  return outcome;
}

function withCondition(config: RunConfig, changes: Condition): RunConfig {
  return { ...config, condition: { ...config.condition, ...changes } };
}

async function reordered({ pair, tick }: Search): Promise<Facts[] | undefined> {
  const varied = pair.find(({ condition }) => condition.reorders);
  if (!varied) return undefined;
  const plain = await outcomeOf(withCondition(varied, { reorders: [] }), tick);
  let loops = new Map<string, SourceLocation>();
  await outcomeOf(varied, tick, (trial) => {
    loops = trial.unorderedLoops;
  });
  const differs = async (reorders: string[]): Promise<boolean> =>
    (await outcomeOf(withCondition(varied, { reorders }), tick)) !== plain;
  const needed = await shrink([...loops.keys()], differs);
  return [...loops]
    .filter(([name]) => needed.includes(name))
    .map(([, line]) => ({
      kind: 'pairs-order',
      expression: 'pairs',
      readAt: inProject(varied, line),
    }));
}

async function localKeys({ pair, tick, wanted, inTick }: Search): Promise<Facts[] | undefined> {
  const [right, wrong] = pair.map(
    ({ condition }): Record<string, unknown> => Object(condition.local),
  );
  const keys = Object.keys({ ...right, ...wrong }).filter(
    (key) => !sameValue(right[key], wrong[key]),
  );
  const heals = async (some: string[]): Promise<boolean> => {
    const local = { ...wrong, ...Object.fromEntries(some.map((key) => [key, right[key]])) };
    return (await outcomeOf(withCondition(pair[1], { local }), tick)) === wanted;
  };
  if (keys.length === 0 || !(await heals(keys))) return undefined;
  return (await shrink(keys, heals)).map((key) => {
    const [readAt, ...alsoReadAt] = linesNaming(pair[1], inTick, key);
    const expression = joinPath('ctx.local', key);
    return {
      kind: 'local',
      expression,
      expected: right[key],
      actual: wrong[key],
      readAt,
      alsoReadAt,
    };
  });
}

async function variables(search: Search): Promise<Facts[]> {
  const { pair, tick, wanted } = search;
  const [right, wrong] = [
    await variablesAt(pair[0], stepOfTick(tick)),
    await variablesAt(pair[1], stepOfTick(tick)),
  ];
  const differing = [...new Map([...wrong, ...right]).values()]
    .filter(({ name }) => !sameValue(right.get(name)?.value, wrong.get(name)?.value))
    .map((each) => ({ ...each, value: right.get(each.name)?.value }));
  const heals = async (some: Variable[]): Promise<boolean> =>
    (await outcomeOf(pair[1], tick, (trial) => interpreterIn(trial).assign(some))) === wanted;
  if (differing.length === 0 || !(await heals(differing))) return [];
  const under = (roots: string[]): Variable[] =>
    differing.filter(({ root }) => roots.includes(root));
  const roots = await shrink([...new Set(differing.map(({ root }) => root))], (some) =>
    heals(under(some)),
  );
  const found: Facts[] = [];
  for (const root of roots.slice(0, MAX_ROOTS)) {
    const [{ name, key, value }] = under([root]);
    const word = root === 'state' ? String(key) : root;
    const [readAt, ...alsoReadAt] = linesNaming(pair[1], search.inTick, word);
    const values = { expected: value, actual: wrong.get(name)?.value };
    found.push({
      expression: name,
      ...values,
      readAt,
      alsoReadAt,
      ...(await originOf(search, name, root)),
    });
  }
  return found;
}

async function variablesAt(config: RunConfig, position: number): Promise<Map<string, Variable>> {
  const trial = await Trial.start(config);
  // Before `setup` there is no run to look into.
  const found = await trial.runTo(position, () =>
    position > 1 ? interpreterIn(trial).variables() : [],
  );
  trial.dispose();
  return new Map(found.map((each) => [each.name, each]));
}

/** How the variable came to differ, and the line that last wrote it. */
async function originOf({ pair, tick }: Search, name: string, root: string): Promise<Facts> {
  const restored = pair.find(({ condition }) => condition.restoresAt);
  const drawing = pair.find(({ condition }) => condition.draws);
  const config = (restored ? pair.find((each) => each !== restored) : drawing) ?? pair[1];
  const snapshotTick = restored?.condition.restoresAt?.findLast((each) => each < tick);
  const end = snapshotTick === undefined ? stepOfTick(tick) : stepOfTick(snapshotTick) + 1;
  const valueAt = async (position: number): Promise<unknown> =>
    (await variablesAt(config, position)).get(name)?.value;
  const last = await valueAt(end);
  let back = 1;
  while (back < end && sameValue(await valueAt(end - back), last)) back *= 2;
  const look = (trial: Trial) => [
    () =>
      interpreterIn(trial)
        .variables()
        .find((each) => each.name === name)?.value,
  ];
  // Halving keeps a step before which it had another value.
  let [first, after] = [Math.max(0, end - back), end - (back >> 1)];
  while (after - first > 1) {
    const middle = (first + after) >> 1;
    if (sameValue(await valueAt(middle), last)) after = middle;
    else first = middle;
  }
  const { ran, changes } = await traceLines(config, [first, after], look);
  const line = ran[changes[0].at(-1) ?? -1];
  const inDraw = root === 'state' ? 'draw-changes-state' : 'draw-changes-hidden-state';
  const kind = line?.phase === 'draw' ? inDraw : 'hidden-state';
  return {
    kind: restored ? 'missing-from-snapshot' : kind,
    snapshotTick,
    writtenAt: line && inProject(config, line),
    writtenTick: line && tickOfStep(first),
  };
}
