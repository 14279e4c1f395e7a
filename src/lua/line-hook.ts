import type { SourceLocation } from '../format/source-location.ts';
import { Global, Header, type Heap, Tag, Thread } from './heap.ts';
import type { Vm } from './vm.ts';
import { DEBUG_HOOK } from './wasm.ts';

// Follows Lua from line to line through its debug hook. It reads memory only, so the run is the same.

const Event = { call: 0, return: 1, line: 2 } as const;
const CALLS_RETURNS_AND_LINES = 7;

// Byte offsets in lua_Debug, LClosure and Proto.
const CURRENT_LINE = 24;
const PROTO_OF_CLOSURE = 12;
const Proto = {
  sizeCode: 24,
  sizeInner: 28,
  firstLine: 40,
  inner: 56,
  steps: 64,
  absolute: 68,
  source: 76,
} as const;
const ABSOLUTE_LINE = -128;

export type LineListeners = {
  before?(line: Line): void;
  /** After each stretch of a line. A call ends one, and the rest of the line is another. */
  after?(line: Line): void;
};

/** Its file is the address of a string, since most lines are never named. */
export type Line = { source: number; number: number };

/** Takes the events of the hook, each with Lua's record of it. */
export function lineFollower(
  heap: Heap,
  listeners: LineListeners,
): (thread: number, record: number) => void {
  /** For each call under way, the line that made it. */
  const callers = new Map<number, Line | undefined>();
  let present: Line | undefined;
  return (thread, record) => {
    const event = heap.word(record);
    const call = heap.word(thread + Thread.call);
    if (present) listeners.after?.(present);
    if (event === Event.call) callers.set(call, present);
    else if (event === Event.return) present = callers.get(call);
    else if (event === Event.line && heap.word(record + CURRENT_LINE) > 0) {
      const proto = heap.word(heap.word(heap.slot(thread, 0)) + PROTO_OF_CLOSURE);
      present = {
        source: heap.word(proto + Proto.source),
        number: heap.word(record + CURRENT_LINE),
      };
      listeners.before?.(present);
    }
  };
}

/** Later coroutines take the hook of the thread that makes them. */
export function hookEveryThread({ lua, heap, main }: Vm): void {
  const hook = (thread: number): void =>
    lua.lua_sethook(thread, DEBUG_HOOK, CALLS_RETURNS_AND_LINES, 0);
  hook(main);
  const first = heap.word(heap.word(main + Thread.global) + Global.objects);
  for (let object = first; object !== 0; object = heap.word(object + Header.next)) {
    if (heap.typeOf(object) === Tag.thread) hook(object);
  }
}

export function locationOf(heap: Heap, { source, number }: Line): SourceLocation {
  return { file: heap.textOf(source)?.slice(1) ?? '', line: number };
}

/** Whether a compiled chunk, or a function in it, has an instruction on that line. */
export function hasCodeAt(heap: Heap, closure: number, line: number): boolean {
  const waiting = [heap.word(closure + PROTO_OF_CLOSURE)];
  for (const proto of waiting) {
    const field = (offset: number): number => heap.word(proto + offset);
    let [at, absolutes] = [field(Proto.firstLine), 0];
    for (let index = 0; index < field(Proto.sizeCode); index++) {
      const step = (heap.bytes[field(Proto.steps) + index] << 24) >> 24;
      at =
        step === ABSOLUTE_LINE ? heap.word(field(Proto.absolute) + 8 * absolutes++ + 4) : at + step;
      // A chunk's first instruction takes its arguments, and counts as being on line 1.
      if (at === line && (index > 0 || field(Proto.firstLine) > 0)) return true;
    }
    for (let index = 0; index < field(Proto.sizeInner); index++) {
      waiting.push(heap.word(field(Proto.inner) + 4 * index));
    }
  }
  return false;
}
