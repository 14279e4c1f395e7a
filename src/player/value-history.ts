import { partitionPoint } from '../format/binary-search.ts';
import { messageOf } from '../format/errors.ts';
import { toJson } from '../format/json.ts';
import { formatLocation } from '../format/source-location.ts';
import { printable } from '../format/text.ts';
import type { CodeSite, Query, QueryAnswer } from '../query/query.ts';
import { locateOnServer } from '../upload/client.ts';
import type { PlayerReplay } from './replay.ts';
import { lastTickOf } from './timeline-summary.ts';

/** One change of a value. `number` is there if it can be plotted. */
export type ValueChange = {
  tick: number;
  text: string;
  number?: number;
  writer?: Promise<string | undefined>;
};

const MAX_TEXT = 300;

export function answerText({ value, error }: QueryAnswer, maxLength: number): string {
  if (error !== undefined) return `(${error})`;
  return value === undefined ? 'undefined' : printable(toJson(value), maxLength);
}

/** Every change of an expression's value, as a copy of the replay comes to them. */
export class ValueHistory {
  readonly changes: ValueChange[] = [];
  /** The last tick that the copy has run. */
  knownTick = -1;
  isDone = false;
  failure: string | undefined;
  private readonly writers = new Map<string, Promise<string | undefined>>();

  constructor(replay: PlayerReplay, expression: string, signal: AbortSignal) {
    this.gather(replay, expression, signal)
      .catch((error) => {
        this.failure = messageOf(error);
      })
      .finally(() => {
        this.isDone = true;
      });
  }

  /** The change that gave the value which it has at this tick. */
  at(tick: number): ValueChange | undefined {
    return tick > this.knownTick ? undefined : this.changes[this.countUpTo(tick) - 1];
  }

  before(tick: number): ValueChange | undefined {
    return tick > this.knownTick + 1 && !this.isDone
      ? undefined
      : this.changes[this.countUpTo(tick - 1) - 1];
  }

  after(tick: number): ValueChange | undefined {
    return this.changes[this.countUpTo(tick)];
  }

  private countUpTo(tick: number): number {
    return partitionPoint(this.changes.length, (index) => this.changes[index].tick <= tick);
  }

  private async gather(
    replay: PlayerReplay,
    expression: string,
    signal: AbortSignal,
  ): Promise<void> {
    const query: Query = {
      kind: 'changes',
      expression,
      from: 0,
      to: lastTickOf(replay),
      findsWriters: true,
    };
    for await (const { answers, tick } of replay.ask(query)) {
      if (signal.aborted) return;
      for (const answer of answers) {
        const { value, site } = answer;
        this.changes.push({
          tick: answer.tick,
          text: answerText(answer, MAX_TEXT),
          number: typeof value === 'boolean' || Number.isFinite(value) ? Number(value) : undefined,
          writer: site && this.writerAt(site),
        });
      }
      this.knownTick = tick;
    }
  }

  private writerAt(site: CodeSite): Promise<string | undefined> {
    const { stack, place } = site;
    const key = place ? formatLocation(place) : String(stack);
    const writer =
      this.writers.get(key) ??
      locateOnServer(site, { isTraced: true }).then((line) => line ?? (place && key));
    this.writers.set(key, writer);
    return writer;
  }
}
