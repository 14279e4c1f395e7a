import { isRetickError, messageOf } from '../format/errors.ts';
import { Collector, MIN_ALLOWANCE } from './collector.ts';
import { compatHint } from './compat.ts';
import { LuaError, placeInMessage, placeInTraceback } from './errors.ts';
import { Global, Heap, Thread } from './heap.ts';
import { growMemory, LONG_JUMP, OutOfMemory, systemCalls } from './system.ts';
import {
  ALLOCATOR,
  COUNTERS,
  type Exports,
  HEAP_END_ADDRESS,
  HEAP_START,
  SERVICE,
  STATIC_END,
} from './wasm.ts';

/** What the VM asks of its owner. */
type Owner = {
  readonly module: WebAssembly.Module;
  /** The game's files, for telling where an error is. */
  readonly fileNames: readonly string[];
  /** Runs a function made by `pushService`, and returns how many results it pushed. */
  serve(index: number, thread: number): number;
  /** What `tostring` shows in place of this object's address. */
  label(object: number): number;
};

/** A VM between calls, with its suspended coroutines. */
export type Image = { main: number; counters: number[]; statics: Uint8Array; heap: Uint8Array };

/** The main thread's first stack slot holds the message handler of every call. */
const HANDLER = 1;
/** Short strings pass through a block that Lua keeps as its allocator's data, so images have it. */
const SCRATCH_BYTES = 1024;
const MAX_RUNTIME_FRAMES = 8;
const encoder = new TextEncoder();
const lenient = new TextDecoder();

/** One instance of the Lua VM, with a memory of its own. */
export class Vm {
  readonly lua: Exports;
  readonly heap: Heap;
  readonly main: number;
  readonly collector: Collector;
  calendarFailure: unknown;
  /** Gets Lua's `lua_Debug` for each event that `lua_sethook` has asked for. */
  onDebugEvent: ((thread: number, event: number) => void) | undefined;
  private readonly owner: Owner;
  /** The last error that a service raised in Lua, so that it comes out again as itself. */
  private raised: { error: unknown; text: string } | undefined;
  /** An error that unwound Lua's C code, after which none of it can run. */
  private fatal: unknown;

  constructor(owner: Owner, start: Image | { seed: number }) {
    this.owner = owner;
    this.lua = new WebAssembly.Instance(owner.module, this.imports()).exports as Exports;
    const { lua } = this;
    this.heap = new Heap(lua.memory);
    if ('seed' in start) {
      lua.seed.value = start.seed;
      lua.allowance.value = MIN_ALLOWANCE;
      lua.__wasm_call_ctors();
      this.main = lua.lua_newstate(ALLOCATOR, lua.malloc(SCRATCH_BYTES));
      // No hook sees the main thread being made.
      this.heap.bytes.fill(0, this.main - 8, this.main);
    } else {
      this.load(start);
      this.main = start.main;
    }
    this.collector = new Collector(this.heap, lua, this.heap.word(this.main + Thread.global));
  }

  /**
   * Undoes all that has happened since the image was taken, within the same call or between calls.
   */
  rewind(image: Image): void {
    this.load(image);
    this.collector.epoch++;
  }

  private load({ statics, heap, counters }: Image): void {
    growMemory(this, HEAP_START + heap.length);
    this.heap.bytes.set(statics);
    this.heap.bytes.set(heap, HEAP_START);
    for (const [index, name] of COUNTERS.entries()) this.lua[name].value = counters[index];
  }

  image(): Image {
    const { bytes } = this.heap;
    return {
      main: this.main,
      counters: COUNTERS.map((name) => this.lua[name].value),
      statics: bytes.slice(0, STATIC_END),
      heap: bytes.slice(HEAP_START, this.heap.word(HEAP_END_ADDRESS)),
    };
  }

  /**
   * `push` puts a function and its arguments on the main thread's stack. `take` sees the one result
   * on top, which is dropped afterwards.
   */
  call<Result>(push: () => void, take?: (slot: number) => Result): Result | undefined {
    if (this.fatal) throw this.fatal;
    const { lua, main } = this;
    const base = lua.lua_gettop(main);
    try {
      push();
      if (this.protectedCall(main, lua.lua_gettop(main) - base - 1, HANDLER)) throw this.failure();
      return take?.(this.heap.slot(main, -1));
    } finally {
      if (!this.fatal) lua.lua_settop(main, base);
    }
  }

  /** Leaves one result, or the error if it returns true. */
  protectedCall(thread: number, argumentCount: number, handler = 0): boolean {
    try {
      return this.lua.lua_pcallk(thread, argumentCount, 1, handler, 0, 0) !== 0;
    } catch (error) {
      this.fatal = error;
      throw error;
    }
  }

  pushString(thread: number, text: string | Uint8Array): void {
    const { lua, heap } = this;
    if (typeof text === 'string' && 3 * text.length <= SCRATCH_BYTES) {
      const scratch = heap.word(heap.word(thread + Thread.global) + Global.allocatorData);
      const { written } = encoder.encodeInto(text, heap.bytes.subarray(scratch));
      lua.lua_pushlstring(thread, scratch, written);
      return;
    }
    const bytes = typeof text === 'string' ? encoder.encode(text) : text;
    const block = lua.malloc(bytes.length);
    heap.bytes.set(bytes, block);
    lua.lua_pushlstring(thread, block, bytes.length);
    lua.free(block);
  }

  /** It takes so many values off the stack as upvalues, and has its index as the last. */
  pushService(thread: number, index: number, upvalues = 0): void {
    this.lua.lua_pushinteger(thread, BigInt(index));
    this.lua.lua_pushcclosure(thread, SERVICE, upvalues + 1);
  }

  /** For messages: bytes that are not UTF-8 become U+FFFD. */
  shownText(slot: number): string {
    return lenient.decode(this.heap.bytesOf(this.heap.word(slot)));
  }

  private imports(): WebAssembly.Imports {
    const calls = new Proxy(systemCalls(this), {
      get: (known, name: string) =>
        known[name] ??
        (() => {
          throw new Error(`Lua made the system call ${name}, which retick does not provide.`);
        }),
    });
    const retick = {
      service: (thread: number) => this.serve(thread),
      pressure: () => this.collector.onPressure(),
      label: (object: number) => this.owner.label(object),
      line: (thread: number, event: number) => this.onDebugEvent?.(thread, event),
    };
    return { env: calls, wasi_snapshot_preview1: calls, retick };
  }

  private serve(thread: number): number {
    const { heap } = this;
    try {
      return this.owner.serve(heap.word(heap.upvalueSlot(thread, -1)), thread);
    } catch (error) {
      if (error === LONG_JUMP || error === this.fatal || error instanceof OutOfMemory) throw error;
      return this.raise(thread, error);
    }
  }

  private raise(thread: number, error: unknown): never {
    const { lua, heap } = this;
    lua.lua_settop(thread, 0);
    let position = '';
    // The runtime's own frames have no lines, so the first that has one is the game's.
    for (let level = 1; level <= MAX_RUNTIME_FRAMES && position === ''; level++) {
      lua.luaL_where(thread, level);
      position = this.shownText(heap.slot(thread, -1));
    }
    const text = position + messageOf(error);
    const place = placeInMessage(position, this.owner.fileNames);
    if (place && error instanceof Error) Object.assign(error, { place });
    this.raised = { error, text };
    this.pushString(thread, text);
    return lua.lua_error(thread);
  }

  /** The handler has left the message and the traceback, with a zero byte between them. */
  private failure(): unknown {
    const report = this.shownText(this.heap.slot(this.main, -1));
    const cut = report.lastIndexOf('\0');
    const message = cut < 0 ? report : report.slice(0, cut);
    const traceback = cut < 0 ? '' : report.slice(cut + 1);
    const { raised } = this;
    if (raised && message.endsWith(raised.text) && isRetickError(raised.error)) return raised.error;
    const files = this.owner.fileNames;
    const place = placeInMessage(message, files) ?? placeInTraceback(traceback, files);
    return new LuaError(message + compatHint(message), traceback, place);
  }
}
