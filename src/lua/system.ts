import { RetickError } from '../format/errors.ts';
import { gmtime, localtime, mktime, strftime, TM_FIELDS, type Tm } from './calendar.ts';
import type { Heap } from './heap.ts';
import type { Exports } from './wasm.ts';

const PAGE_BYTES = 65_536;
const MAX_BYTES = 1 << 30;

/** What C's `longjmp`, and so every Lua error and yield, throws through JavaScript's frames. */
export const LONG_JUMP = Symbol('longjmp');

/** It ends the run, past any `pcall`: memory does not run out at the same place in every replay. */
export class OutOfMemory extends RetickError<'game-failed'> {
  constructor() {
    super('game-failed', 'A Lua game may use at most 1 GiB of memory.');
  }
}

type Machine = { readonly lua: Exports; readonly heap: Heap; calendarFailure: unknown };
// biome-ignore lint/suspicious/noExplicitAny: wasm passes numbers and BigInts
type Import = (...args: any[]) => unknown;

export function growMemory({ lua, heap }: Pick<Machine, 'lua' | 'heap'>, bytes: number): void {
  const present = heap.bytes.length;
  if (bytes <= present) return;
  if (bytes > MAX_BYTES) throw new OutOfMemory();
  const wanted = Math.min(MAX_BYTES, Math.max(bytes, present * 1.25));
  lua.memory.grow(Math.ceil((wanted - present) / PAGE_BYTES));
  heap.refresh();
}

/** The C library's calls to its host. None of them sees the real machine. */
export function systemCalls(machine: Machine): Record<string, Import> {
  const readTm = (address: number): Tm =>
    Object.fromEntries(
      TM_FIELDS.map((field, index) => [field, machine.heap.word(address + 4 * index)]),
    ) as Tm;
  const writeTm = (address: number, tm: Tm): void =>
    machine.heap.words.set(
      TM_FIELDS.map((field) => tm[field]),
      address >> 2,
    );
  // An error must not unwind Lua's C code, so `os.date` and `os.time` raise it afterwards.
  const deferring =
    (call: Import): Import =>
    (...args) => {
      try {
        return call(...args);
      } catch (error) {
        machine.calendarFailure ??= error;
        return 0n;
      }
    };

  return {
    invoke_vii(index: number, first: number, second: number) {
      const { lua } = machine;
      const top = lua.stackSave();
      try {
        lua.__indirect_function_table.get(index)(first, second);
      } catch (thrown) {
        lua.stackRestore(top);
        if (thrown !== LONG_JUMP) throw thrown;
        lua.setThrew(1, 0);
      }
    },
    _emscripten_throw_longjmp() {
      throw LONG_JUMP;
    },
    emscripten_resize_heap(bytes: number) {
      growMemory(machine, bytes >>> 0);
      return 1;
    },
    // Lua's string hash and the pivots of table.sort come from this clock. `os` has another.
    emscripten_date_now: () => machine.lua.seed.value * 1000,
    _emscripten_get_now_is_monotonic: () => 1,
    environ_sizes_get(count: number, size: number) {
      machine.heap.setWord(count, 0);
      machine.heap.setWord(size, 0);
      return 0;
    },
    environ_get: () => 0,
    _tzset_js() {},
    _gmtime_js: deferring((seconds: bigint, tm: number) => {
      writeTm(tm, gmtime(Number(seconds) * 1000));
    }),
    _localtime_js: deferring((seconds: bigint, tm: number) => {
      writeTm(tm, localtime(Number(seconds) * 1000));
    }),
    _mktime_js: deferring((tm: number) => {
      const time = mktime(readTm(tm));
      writeTm(tm, localtime(time));
      return BigInt(time / 1000);
    }),
    strftime(output: number, _size: number, format: number, tm: number) {
      const { bytes } = machine.heap;
      const conversion = String.fromCharCode(...bytes.subarray(format, bytes.indexOf(0, format)));
      const text = strftime(conversion, readTm(tm));
      return new TextEncoder().encodeInto(text, bytes.subarray(output)).written;
    },
  };
}
