import type { RecordingReader } from '../format/recording-reader.ts';
import type { GameSource } from '../run/game.ts';
import { Playback, type VerifyOptions } from '../run/playback.ts';
import { globalsOutsideTicks, unrecorded } from '../run/run-globals.ts';
import { within } from '../sources/deterministic-globals.ts';
import { realNow, SLICE_MS } from '../sources/event-loop.ts';
import { interpreterOf } from './interpreter.ts';
import { Querier } from './querier.ts';
import type { Evaluator, Query, QueryProgress } from './query.ts';
import { ScriptEvaluator, type ScriptHost } from './script-evaluator.ts';

const MAX_HELD_ANSWERS = 1000;

/** Replays a module game in this process or page, and yields as it goes. */
export async function* queryModule(
  source: GameSource,
  recording: RecordingReader,
  query: Query,
  options: VerifyOptions,
): AsyncGenerator<QueryProgress> {
  const playback = await Playback.open(source, recording, options);
  try {
    const from = Math.max(query.from, recording.firstTick);
    const querier = new Querier({ ...query, from }, evaluatorFor(playback, query.expression));
    for (let done = false; !done; ) {
      const deadline = realNow() + SLICE_MS;
      while (!playback.stop && playback.tick < query.to && querier.held < MAX_HELD_ANSWERS) {
        querier.beforeTick(playback.tick + 1);
        playback.step();
        querier.afterTick();
        if (playback.tick % 16 === 0 && realNow() > deadline) break;
      }
      const progress = querier.progress(playback.stop);
      done = progress.done;
      yield progress;
    }
  } finally {
    playback.dispose();
  }
}

export function evaluatorFor(
  { simulation, start }: Pick<Playback, 'simulation' | 'start'>,
  expression: string,
): Evaluator {
  const globals = globalsOutsideTicks('result', start, unrecorded(simulation.io));
  const host: ScriptHost = {
    variables: { state: () => simulation.state },
    aside: (run) => simulation.gate.readOnly(() => within(globals, run)),
  };
  const interpreter = interpreterOf(simulation.game);
  return interpreter ? interpreter.evaluator(expression) : new ScriptEvaluator(expression, host);
}
