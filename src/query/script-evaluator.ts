import { messageOf } from '../format/errors.ts';
import { jsonReady } from '../format/json.ts';
import type { SourceLocation } from '../format/source-location.ts';
import { show } from '../format/text.ts';
import { LINE_HOOK, WRITE_HOOK } from '../portable/hooks.ts';
import { CopyOnWrite } from './copy-on-write.ts';
import { badExpression, type CodeSite, type Evaluator } from './query.ts';
import type { Reads } from './reads.ts';

export type Getters = Record<string, (() => unknown) | undefined>;

/** The game in which an expression is evaluated. */
export type ScriptHost = {
  /** The variables that it sees beside the globals. */
  variables: Getters;
  /** Runs it with a generator and a clock that are not the game's. */
  aside<Result>(run: () => Result): Result;
};

/** These hold nothing of the game's, and must be themselves to work. */
const LANGUAGE =
  /^(Array|BigInt|Boolean|Date|Intl|JSON|Map|Math|Number|Object|Reflect|RegExp|Set|String|Symbol|\w+Array)$/;
const COSTLY_READS = 256;

/** A JavaScript expression. Its hooks work in code that the command has rewritten. */
export class ScriptEvaluator implements Evaluator {
  ranGameCode = false;
  private readonly host: ScriptHost;
  private readonly compiled: (scope: object) => () => unknown;
  private readonly globalGetters = new Map<string, () => unknown>();
  private reads: Reads | undefined;
  private isBusy = false;

  constructor(expression: string, host: ScriptHost) {
    this.host = host;
    this.compiled = compileExpression(expression);
  }

  evaluate(locals: Getters = {}): unknown {
    const views = new CopyOnWrite();
    const assigned = new Map<string, unknown>();
    const variable = (name: string): unknown => {
      if (assigned.has(name)) return assigned.get(name);
      const own = [locals, this.host.variables].find((each) => Object.hasOwn(each, name))?.[name];
      if (!own && LANGUAGE.test(name) && name in globalThis) return Reflect.get(globalThis, name);
      return views.viewOf(views.reads.note(undefined, name, own ?? this.globalGetter(name)));
    };
    const scope = new Proxy(
      {},
      {
        has: () => true,
        get: (_, name) => (typeof name === 'string' ? variable(name) : undefined),
        set: (_, name, value) => Boolean(assigned.set(String(name), value)),
      },
    );
    this.isBusy = true;
    try {
      const self = (): unknown => locals.this && variable('this');
      return this.host.aside(() => jsonReady(this.compiled(scope).call(self())));
    } catch (error) {
      // A variable that is not there yet left no read to watch.
      views.reads.isOpaque ||= error instanceof ReferenceError;
      throw error;
    } finally {
      this.isBusy = false;
      this.reads = views.reads;
      this.ranGameCode ||= views.ranGameCode;
    }
  }

  onWrite(listener: (site: () => CodeSite, isCostly: boolean) => void): void {
    // Taking a stack costs more than a whole tick of many games.
    const ownSites = new Map<number | undefined, CodeSite>();
    let offset: number | undefined;
    const site = (): CodeSite => {
      const found = ownSites.get(offset) ?? new Error();
      if (offset !== undefined) ownSites.set(offset, found);
      return found;
    };
    setHook(WRITE_HOOK, (value: unknown, key?: string, holder?: unknown, ownOffset?: number) => {
      const { reads } = this;
      if (!reads || this.isBusy) return value;
      offset = ownOffset;
      if (reads.isOpaque) listener(site, false);
      else if (this.haveChanged(reads, key, holder)) listener(site, reads.size > COSTLY_READS);
      return value;
    });
  }

  onLine(_line: SourceLocation, listener: (evaluate: () => unknown) => void): void {
    setHook(LINE_HOOK, (locals: Getters) => {
      if (!this.isBusy) listener(() => this.evaluate(locals));
    });
  }

  private haveChanged(reads: Reads, key: string | undefined, holder: unknown): boolean {
    return reads.mayConcern(key) && this.host.aside(() => reads.haveChanged(holder));
  }

  /** A script's top-level `let` is no property of the global object. */
  private globalGetter(name: string): () => unknown {
    const getter =
      this.globalGetters.get(name) ?? (new Function(`return ${name}`) as () => unknown);
    this.globalGetters.set(name, getter);
    return getter;
  }
}

/** Throws for one that is no expression. */
export function compileExpression(expression: string): (scope: object) => () => unknown {
  try {
    const strict = `function () { 'use strict'; return (${expression}\n); }`;
    return new Function('scope', `with (scope) return ${strict}`) as never;
  } catch (error) {
    throw badExpression(`${show(expression)} is not a JavaScript expression: ${messageOf(error)}.`);
  }
}

/** Not enumerable, so that the game does not meet it. */
function setHook(name: string, value: unknown): void {
  Object.defineProperty(globalThis, name, { value, configurable: true, writable: true });
}
