import { type SourceLocation, sameLocation } from '../../../format/source-location.ts';
import type { FoundDifference } from '../../diagnosis.ts';
import type { Explanation } from '../../tracer.ts';
import { type RunConfig, stepOfTick, type Trial } from '../runs/trial.ts';
import { streamPath } from '../trace/writers.ts';
import { interpretedCauses } from './causes.ts';
import { inProject, interpreterIn, type LineTrace, traceLines } from './lines.ts';

const TRACED_FIELDS = 20;

/**
 * Adds the lines and the causes, for a game in another language.
 * A run that cannot be made here has no config.
 */
export async function traceInterpreted(
  configs: readonly (RunConfig | undefined)[],
  tick: number,
  explanation: Explanation,
): Promise<void> {
  const step = stepOfTick(tick);
  const { differences } = explanation;
  // The generators come last, and often explain the rest.
  const fields = differences
    .toSorted((a, b) => Number(isGenerator(b)) - Number(isGenerator(a)))
    .slice(0, TRACED_FIELDS);
  const sides: TracedRun[] = [];
  for (const config of configs.filter((each) => each !== undefined)) {
    const looksOf = (trial: Trial) => fields.map(({ path }) => lookAt(trial, path));
    sides.push({ config, ...(await traceLines(config, [step - 1, step + 1], looksOf)) });
  }
  const order = new Map<FoundDifference, number>();
  for (const [index, field] of fields.entries()) {
    const writer = writerAmong(sides, index);
    field.writtenAt = writer?.line;
    if (writer) order.set(field, writer.order);
  }
  differences.sort((a, b) => (order.get(a) ?? 1) - (order.get(b) ?? 1));
  const [expected, actual] = configs;
  if (expected && actual?.debugBuild === expected.debugBuild) {
    explanation.findings = await interpretedCauses(
      [expected, actual],
      tick,
      sides.flatMap(({ ran }) => ran),
    );
  }
}

type TracedRun = LineTrace & { config: RunConfig };

function isGenerator({ path }: FoundDifference): boolean {
  return /^\[math\.random]$|^ctx\.random/.test(path);
}

function lookAt(trial: Trial, path: string): () => unknown {
  const { generators } = trial.simulation;
  if (path.startsWith('ctx.random')) {
    return () => Object.entries(generators.positions()).find(([name]) => streamPath(name) === path);
  }
  const interpreter = interpreterIn(trial);
  const evaluator = interpreter.evaluator(interpreter.expressionOf(path));
  return () => evaluator.evaluate();
}

/** A line that changed the field in one run only is the news. `order` is from 0 to 1. */
function writerAmong(
  sides: TracedRun[],
  field: number,
): { line: SourceLocation; order: number } | undefined {
  const writes = sides.toReversed().map(({ config, ran, changes }) =>
    changes[field].map((index) => ({
      line: inProject(config, ran[index]),
      order: index / ran.length,
    })),
  );
  const isSameBuild = sides[0].config.debugBuild === sides.at(-1)?.config.debugBuild;
  const onlyInOne = writes.flatMap((own, side) =>
    own.filter(
      ({ line }) => writes[1 - side]?.some((other) => sameLocation(other.line, line)) === false,
    ),
  );
  return (isSameBuild ? onlyInOne[0] : undefined) ?? writes[0].at(-1) ?? writes[1]?.at(-1);
}
