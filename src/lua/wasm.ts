import { fromBase64 } from '../format/bytes.ts';
import { STAMP, WASM_BASE64 } from './embedded.generated.ts';

/** The globals of hooks.wat. */
export const COUNTERS = [
  'phase',
  'seed',
  'madeByHost',
  'madeAside',
  'tables',
  'allowance',
] as const;

/** Places in the function table, which are C's function pointers. */
export const ALLOCATOR = 198;
export const SERVICE = 199;
export const DEBUG_HOOK = 200;

/** The memory holds static data, then the C stack, which is empty between calls, then the heap. */
export const STATIC_END = 35_136;
export const HEAP_START = 1_083_712;
/** Where `sbrk` keeps the end of the heap. */
export const HEAP_END_ADDRESS = 31_452;

type Thread = number;
type Pointer = number;

/** What retick uses of Lua's C API and of Emscripten's runtime. */
export type Exports = Record<(typeof COUNTERS)[number], { value: number }> & {
  memory: WebAssembly.Memory;
  __indirect_function_table: WebAssembly.Table;
  __wasm_call_ctors(): void;
  stackSave(): Pointer;
  stackRestore(top: Pointer): void;
  setThrew(threw: number, value: number): void;
  malloc(size: number): Pointer;
  free(block: Pointer): void;
  lua_newstate(allocator: Pointer, data: Pointer): Thread;
  luaL_openlibs(L: Thread): void;
  luaL_loadstring(L: Thread, source: Pointer): number;
  luaL_where(L: Thread, level: number): void;
  luaL_checkstack(L: Thread, slots: number, message: Pointer): void;
  lua_gettop(L: Thread): number;
  lua_settop(L: Thread, index: number): void;
  lua_pushvalue(L: Thread, index: number): void;
  lua_copy(L: Thread, from: number, to: number): void;
  lua_pushnil(L: Thread): void;
  lua_pushboolean(L: Thread, value: number): void;
  lua_pushnumber(L: Thread, value: number): void;
  lua_pushinteger(L: Thread, value: bigint): void;
  lua_pushlstring(L: Thread, bytes: Pointer, length: number): void;
  lua_pushcclosure(L: Thread, code: Pointer, upvalues: number): void;
  lua_createtable(L: Thread, items: number, fields: number): void;
  lua_newuserdatauv(L: Thread, size: number, userValues: number): Pointer;
  lua_touserdata(L: Thread, index: number): Pointer;
  lua_tolstring(L: Thread, index: number, length: Pointer): Pointer;
  lua_setmetatable(L: Thread, index: number): void;
  lua_rawget(L: Thread, index: number): void;
  lua_rawset(L: Thread, index: number): void;
  lua_rawseti(L: Thread, index: number, key: bigint): void;
  lua_pcallk(L: Thread, args: number, results: number, handler: number, k: 0, context: 0): number;
  lua_sethook(L: Thread, hook: Pointer, mask: number, count: number): void;
  lua_error(L: Thread): never;
};

// The CLI evaluates a game's bundle, with its copy of this module, afresh for every run.
const COMPILED = Symbol.for(`retick.lua.${STAMP}`);
const shared = globalThis as { [COMPILED]?: Promise<WebAssembly.Module> };

export function compileLua(): Promise<WebAssembly.Module> {
  shared[COMPILED] ??= WebAssembly.compile(fromBase64(WASM_BASE64));
  return shared[COMPILED];
}
