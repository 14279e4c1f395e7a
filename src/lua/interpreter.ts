import { messageOf } from '../format/errors.ts';
import { jsonReady } from '../format/json.ts';
import { type SourceLocation, sameLocation } from '../format/source-location.ts';
import { show } from '../format/text.ts';
import type { Interpreter, Variable } from '../query/interpreter.ts';
import { badExpression, type Evaluator, noCodeAt } from '../query/query.ts';
import {
  hasCodeAt,
  hookEveryThread,
  type LineListeners,
  lineFollower,
  locationOf,
} from './line-hook.ts';
import type { Inspector, LuaState } from './state.ts';
import { pushValue, type Reading, readValue } from './values.ts';
import type { Vm } from './vm.ts';
import { WatchedPath } from './watched-path.ts';

/** Calls that cannot write. After any other, the VM is put back as it was. */
const PURE_CALL =
  /\b(?:math\.(?!random)\w+|string\.(?!gsub)\w+|table\.concat|tonumber|type|and|or|not)\s*\(/g;
const CALL = /[\w\])]\s*[({]|\bfunction\b/;
const TEXT = /(["']).*?\1|\[\[.*?]]/g;
const GENERATOR_PATH = '[math.random]';

/**
 * Looks into the runs of one Lua game, for queries and diagnoses.
 * Until it is asked, it does nothing.
 */
export class LuaInterpreter implements Interpreter, Inspector {
  private latest: LuaState | undefined;
  private readonly onEnter: ((state: LuaState) => void)[] = [];
  private readonly listeners: LineListeners = {};
  private afterLine: ((line: SourceLocation) => void) | undefined;
  private reorders: ((line: SourceLocation) => boolean) | undefined;
  private isProbing = false;
  /** Within a hook, the thread that is stopped in it. */
  private hooked: number | undefined;

  enter(state: LuaState): void {
    if (state === this.latest) return;
    this.latest = state;
    for (const prepare of this.onEnter) prepare(state);
  }

  reordersAt(line: SourceLocation): boolean {
    return this.reorders?.(line) ?? false;
  }

  evaluator(expression: string): Evaluator {
    const path = WatchedPath.of(expression);
    const mayWrite = CALL.test(expression.replace(TEXT, '{}').replace(PURE_CALL, ' + ('));
    let compiledIn: LuaState | undefined;
    const evaluate = (atLine = false): unknown => {
      const { state } = this;
      if (expression === GENERATOR_PATH) return state.generator;
      if (compiledIn !== state) this.compile(expression);
      compiledIn = state;
      const image = mayWrite && state.vm.image();
      try {
        return jsonReady(this.ask('evaluate', [expression, atLine]));
      } finally {
        if (image) state.vm.rewind(image);
      }
    };
    return {
      ranGameCode: false,
      evaluate: () => evaluate(),
      onWrite: (listener) =>
        this.listen({
          after: (line) => {
            const { vm, stateSlot } = this.state;
            if (path?.mayHaveChanged(vm.heap, stateSlot) === false) return;
            listener(() => ({ place: locationOf(vm.heap, line) }), false);
          },
        }),
      onLine: (wanted, listener, onFailure) => {
        this.whenRunning(() => {
          if (!this.hasCodeAt(wanted)) onFailure(noCodeAt(wanted));
        });
        this.listen({
          before: (line) => {
            if (line.number !== wanted.line) return;
            if (sameLocation(locationOf(this.state.vm.heap, line), wanted))
              listener(() => evaluate(true));
          },
        });
      },
    };
  }

  expressionOf(path: string): string {
    return path === GENERATOR_PATH ? path : `state${path.startsWith('[') ? '' : '.'}${path}`;
  }

  afterEachLine(listener: ((line: SourceLocation) => void) | undefined): void {
    this.afterLine = listener;
    this.listen({ after: (line) => this.afterLine?.(locationOf(this.state.vm.heap, line)) });
  }

  variables(): Variable[] {
    const found = this.ask('variables', [], 'exact');
    return Array.isArray(found) ? found : [];
  }

  assign(variables: readonly Variable[]): void {
    this.ask('assign', [variables]);
  }

  noteOutside(): void {
    this.ask('note_outside');
  }

  resetOutside(): void {
    this.ask('reset_outside');
  }

  reorderKeys(passes: (line: SourceLocation) => boolean): void {
    this.reorders = passes;
    this.whenRunning(() => this.ask('reorder_pairs'));
  }

  private get state(): LuaState {
    if (this.latest) return this.latest;
    throw new Error('the game has not been set up');
  }

  private whenRunning(prepare: (state: LuaState) => void): void {
    this.onEnter.push(prepare);
    if (this.latest) prepare(this.latest);
  }

  private listen(listeners: LineListeners): void {
    const isFirst = Object.keys(this.listeners).length === 0;
    Object.assign(this.listeners, listeners);
    if (isFirst) this.whenRunning(({ vm }) => this.hook(vm));
  }

  private hook(vm: Vm): void {
    const follow = lineFollower(vm.heap, this.listeners);
    vm.onDebugEvent = (thread, record) => {
      if (this.isProbing) return;
      this.hooked = thread;
      follow(thread, record);
      this.hooked = undefined;
    };
    hookEveryThread(vm);
  }

  private compile(expression: string): void {
    try {
      this.ask('compile', [expression]);
    } catch (error) {
      throw badExpression(`${show(expression)} is not a Lua expression: ${messageOf(error)}.`);
    }
  }

  private hasCodeAt(wanted: SourceLocation): boolean {
    const { vm } = this.state;
    this.state.probe('load', () => pushValue(vm, vm.main, wanted.file));
    const hasCode = hasCodeAt(vm.heap, vm.heap.word(vm.heap.slot(vm.main, -1)), wanted.line);
    vm.lua.lua_settop(vm.main, -2);
    return hasCode;
  }

  private ask(name: string, args: unknown[] = [], reading: Reading = 'plain'): unknown {
    const { vm } = this.state;
    const thread = this.hooked ?? vm.main;
    const push = (): void => {
      for (const value of args) pushValue(vm, thread, value);
    };
    this.isProbing = true;
    try {
      this.state.probe(name, push, thread);
      const value = readValue(vm.heap, vm.heap.slot(thread, -1), reading);
      vm.lua.lua_settop(thread, -2);
      return value;
    } finally {
      this.isProbing = false;
    }
  }
}
