import { defined } from '../../../format/assert.ts';
import { toJson } from '../../../format/json.ts';
import {
  formatLocation,
  phaseOfTick,
  type SourceLocation,
} from '../../../format/source-location.ts';
import type { Interpreter } from '../../../query/interpreter.ts';
import { isTickStep, type RunConfig, Trial, tickOfStep } from '../runs/trial.ts';

// Which lines of a game in another language ran in a step, and which of them changed a value.

export type LineTrace = {
  /** In order, once for each stretch. */
  ran: SourceLocation[];
  /** For each watched value, the places in `ran` at which it changed. */
  changes: number[][];
};

const MAX_LINES = 200_000;

export function interpreterIn(trial: Trial): Interpreter {
  return defined(trial.interpreter, 'a game that cannot be instrumented has an interpreter');
}

/** Runs the steps from `first` up to `end`, and looks at each value after every line. */
export async function traceLines(
  config: RunConfig,
  [first, end]: readonly [number, number],
  looksOf: (trial: Trial) => (() => unknown)[],
): Promise<LineTrace> {
  const trial = await Trial.start(config);
  await trial.runTo(first);
  const looks = looksOf(trial).map((look) => () => textOrNothing(look));
  const values = looks.map((look) => look());
  const trace: LineTrace = { ran: [], changes: looks.map(() => []) };
  interpreterIn(trial).afterEachLine((line) => {
    if (trace.ran.length === MAX_LINES) return;
    const step = trial.position - 1;
    const phase = isTickStep(step) ? phaseOfTick(tickOfStep(step)) : 'draw';
    const index = trace.ran.push({ ...line, phase }) - 1;
    for (const [watched, look] of looks.entries()) {
      const value = look();
      if (value !== values[watched]) trace.changes[watched].push(index);
      values[watched] = value;
    }
  });
  await trial.runTo(end);
  trial.dispose();
  return trace;
}

function textOrNothing(look: () => unknown): string | undefined {
  try {
    return toJson(look());
  } catch {
    // A field on the way to it may not be there yet.
    return undefined;
  }
}

export function inProject({ debugBuild }: RunConfig, line: SourceLocation): SourceLocation {
  return { ...debugBuild.build.inProject(line), phase: line.phase };
}

/** The lines among these that have the name in their text, each once. */
export function linesNaming(
  config: RunConfig,
  lines: readonly SourceLocation[],
  name: string,
): SourceLocation[] {
  const distinct = new Map(lines.map((line) => [formatLocation(line), inProject(config, line)]));
  const texts = new Map<string, string[] | undefined>();
  return [...distinct.values()].filter(({ file, line }) => {
    if (!texts.has(file))
      texts.set(file, config.debugBuild.build.embeddedSource(file)?.split(/\r\n|\r|\n/));
    return texts.get(file)?.[line - 1]?.replace(/--.*/, '').split(/\W+/).includes(name);
  });
}
