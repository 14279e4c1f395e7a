import { toJson } from '../../format/json.ts';
import type { RecordingReader } from '../../format/recording-reader.ts';
import { printable } from '../../format/text.ts';
import { sameValue } from '../../format/values.ts';
import { INPUT, isAnswer, isFact, sourceOf } from '../../journal/journal.ts';
import { baseKind } from '../../journal/outcome.ts';
import { isTaskOutcome } from '../../sources/input.ts';

/** A module game's input, as the lines that `record --script` takes. It adds to `warnings` what those lack. */
export function* scriptLines(
  recording: RecordingReader,
  warnings: Set<string>,
): Generator<string, void> {
  for (const { tick, entries } of recording.records()) {
    for (const entry of entries) {
      const { kind, value } = entry;
      if (isAnswer(kind) && !isFact(baseKind(kind))) {
        warnings.add(
          `A script holds no outside answers, so the game will ask ${printable(sourceOf(kind), 40)} again.`,
        );
      }
      if (kind !== INPUT || isTaskOutcome(value)) continue;
      const line = toJson({ tick, ...Object(value) });
      if (!sameValue(JSON.parse(line), Object.assign({ tick }, value, { tick }))) {
        warnings.add(
          'Some input holds what JSON cannot, such as a Map or NaN, so the script has it otherwise.',
        );
      }
      yield line;
    }
  }
}

/** The flags with which the script gives the same run. */
export function scriptFlags({ header, lastTick }: RecordingReader): Record<string, string> {
  const { seed, startTime, params } = header;
  const flags = {
    ticks: String(Math.max(0, lastTick)),
    seed: String(seed),
    'start-time': new Date(startTime).toISOString(),
  };
  return toJson(params) === '{}' ? flags : { ...flags, params: toJson(params) };
}
