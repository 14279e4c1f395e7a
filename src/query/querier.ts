import { isRetickError, messageOf } from '../format/errors.ts';
import { printable, show } from '../format/text.ts';
import type { Stop } from '../run/verdict.ts';
import {
  badExpression,
  type CodeSite,
  type Evaluator,
  type Query,
  type QueryAnswer,
  type QueryProgress,
} from './query.ts';

type Outcome = Pick<QueryAnswer, 'value' | 'error'>;

const CONSOLE_METHODS = ['debug', 'log', 'info', 'warn', 'error'] as const;

/** Answers one query. Whoever runs the replay tells it of each tick. */
export class Querier {
  private readonly query: Query;
  private readonly evaluator: Evaluator;
  private answers: QueryAnswer[] = [];
  private tick = 0;
  /** As text, after the last tick and after the last write. */
  private settled: string | undefined;
  private latest: string | undefined;
  private writer: CodeSite | undefined;
  private hasWorked = false;
  private firstError: string | undefined;
  private failure: unknown;
  private restoreConsole: (() => void) | undefined;

  constructor(query: Query, evaluator: Evaluator) {
    this.query = query;
    this.evaluator = evaluator;
    const fail = (error: unknown): void => {
      this.failure ??= error;
    };
    if (query.line) evaluator.onLine(query.line, (evaluate) => this.noteLine(evaluate), fail);
  }

  /** How many answers wait for the next `progress`. */
  get held(): number {
    return this.answers.length;
  }

  beforeTick(tick: number): void {
    const { kind, from, findsWriters } = this.query;
    this.tick = tick;
    this.writer = undefined;
    if (kind === 'console' && tick >= from) this.restoreConsole = this.listenToConsole();
    if (!findsWriters || tick !== from) return;
    this.settled = this.latest = textOf(this.look());
    this.evaluator.onWrite((site, isCostly) => this.noteWrite(site, isCostly));
  }

  afterTick(): void {
    const { kind, from, to } = this.query;
    const { tick } = this;
    this.restoreConsole?.();
    if (kind === 'at' && tick === to) this.add(this.look());
    if (kind !== 'changes' || tick < from) return;
    const outcome = this.look();
    const text = textOf(outcome);
    const hasChanged = text !== this.settled;
    this.settled = this.latest = text;
    const { stack, place } = (hasChanged && this.writer) || {};
    if (hasChanged || tick === from)
      this.add(outcome, stack || place ? { stack, place } : undefined);
  }

  /** Throws for an expression that cannot be answered. */
  progress(stop: Stop | undefined): QueryProgress {
    const { tick, answers, firstError, query } = this;
    if (this.failure) throw this.failure;
    if (stop?.status === 'diverged' && this.evaluator.ranGameCode) {
      throw badExpression(
        `The replay diverged at tick ${stop.tick}. The expression calls the game's own code, ` +
          'which may have changed it. Ask for plain fields.',
      );
    }
    const done = stop !== undefined || tick >= query.to;
    if (done && firstError !== undefined && !this.hasWorked) {
      throw badExpression(`${show(query.expression)} cannot be evaluated: ${firstError}.`);
    }
    this.answers = [];
    const ended = stop && { status: stop.status, tick: stop.tick, message: stop.message };
    return { tick, answers, done, stop: ended };
  }

  private look(evaluate = () => this.evaluator.evaluate()): Outcome {
    try {
      return { value: evaluate() };
    } catch (error) {
      if (isRetickError(error)) this.failure ??= error;
      return { error: printable(messageOf(error).replace(/\.$/, ''), 500) };
    }
  }

  /** What it asks about may not be there yet, so errors count only once it has worked. */
  private add(outcome: Outcome, site?: CodeSite): void {
    this.firstError ??= outcome.error;
    this.hasWorked ||= outcome.error === undefined;
    if (this.hasWorked) this.answers.push({ tick: this.tick, ...outcome, ...(site && { site }) });
  }

  private noteWrite(site: () => CodeSite, isCostly: boolean): void {
    const text = isCostly ? undefined : textOf(this.look());
    if (isCostly || text !== this.latest) this.writer = site();
    this.latest = text;
  }

  private noteLine(evaluate: () => unknown): void {
    if (this.tick >= this.query.from) this.add(this.look(evaluate));
  }

  private listenToConsole(): () => void {
    const real = CONSOLE_METHODS.map((method) => [method, console[method]]);
    for (const method of CONSOLE_METHODS) {
      console[method] = (...parts: unknown[]) => {
        const words = parts.slice(parts[0] === '%s' ? 1 : 0).map(wordOf);
        this.add({ value: { method, text: printable(words.join(' '), 1000) } });
      };
    }
    return () => Object.assign(console, Object.fromEntries(real));
  }
}

function wordOf(part: unknown): string {
  if (part instanceof Error) return messageOf(part);
  return typeof part === 'string' ? part : show(part);
}

/** Errors are all alike, so that another wording is no change. */
function textOf({ value, error }: Outcome): string {
  return error === undefined ? String(JSON.stringify(value)) : 'an error';
}
