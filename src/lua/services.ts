import { RetickError } from '../format/errors.ts';
import { show } from '../format/text.ts';
import type { Context } from '../run/game.ts';
import type { SoundOptions } from '../sources/audio.ts';
import type { Random } from '../sources/random.ts';
import { digestText } from '../state/digest.ts';
import { Header, isFunction, Phase, Tag } from './heap.ts';
import { codeOf, plainPath } from './sources.ts';
import type { LuaState } from './state.ts';
import { pushValue, type Reading, readValue } from './values.ts';
import type { Vm } from './vm.ts';

/** A function that Lua can call. It returns how many results it has pushed. */
type Service = (state: LuaState, thread: number) => number;
// biome-ignore lint/suspicious/noExplicitAny: `ctx` checks what a game passes to it
type Body = (state: LuaState, ...args: any[]) => unknown;

function converting(body: Body, reading: Reading = 'plain'): Service {
  return (state, thread) => {
    const { vm } = state;
    refuseColon(vm, thread);
    const args: unknown[] = [];
    for (let index = 1, top = vm.lua.lua_gettop(thread); index <= top; index++) {
      args.push(readValue(vm.heap, vm.heap.slot(thread, index), reading));
    }
    pushValue(vm, thread, body(state, ...args));
    return 1;
  };
}

/** No function of `ctx` that comes here takes a table first. */
function refuseColon({ lua, heap }: Vm, thread: number): void {
  if (lua.lua_gettop(thread) > 0 && heap.tagAt(heap.slot(thread, 1)) === Tag.table) colon();
}

function colon(): never {
  const advice = "Call ctx's functions with a dot, not a colon";
  throw new RetickError('usage', `This function does not take a table first. ${advice}.`, {
    argument: 'self',
  });
}

function onContext(
  member: string,
  // biome-ignore lint/suspicious/noExplicitAny: as for Body
  body: (context: Context, ...args: any[]) => unknown,
  reading?: Reading,
): Service {
  return converting((state, ...args) => body(state.contextFor(member), ...args), reading);
}

function pushing(push: (state: LuaState, thread: number) => void): Service {
  return (state, thread) => {
    push(state, thread);
    return 1;
  };
}

/** `path` is a JSON list of stream names. */
function streamAt({ random }: Context, path: string): Random {
  if (path === '[]') return random;
  return (JSON.parse(path) as string[]).reduce((parent, name) => parent.stream(name), random);
}

/** The `host` table of runtime/*.lua. */
export const SERVICES: Readonly<Record<string, Service>> = {
  random_next: onContext('random', (context, path) => streamAt(context, path).next()),
  random_int: onContext('random', (context, path, range) => streamAt(context, path).int(range)),
  random_float: pushing((state, thread) => {
    const path = state.vm.shownText(state.vm.heap.slot(thread, 1));
    state.vm.lua.lua_pushnumber(thread, streamAt(state.contextFor('random'), path).float());
  }),
  random_stream: onContext('random', (_, path, name) => {
    if (typeof name === 'string') return JSON.stringify([...JSON.parse(path), name]);
    throw new RetickError('usage', `ctx.random.stream() takes a string, not ${show(name, 60)}.`, {
      argument: 'name',
    });
  }),
  clock_now: onContext('clock', ({ clock }) => clock.now()),
  clock_local: onContext('clock', ({ clock }, time) => clock.local(time)),
  storage_get: onContext('storage', ({ storage }, key) => storage.get(key)),
  storage_set: onContext('storage', ({ storage }, key, value) => storage.set(key, value), 'exact'),
  storage_remove: onContext('storage', ({ storage }, key) => storage.remove(key)),
  storage_keys: onContext('storage', ({ storage }) => storage.keys()),
  files_read: onContext('files', ({ files }, name) => files.readBytes(name)),
  files_write: onContext('files', ({ files }, name, data) => files.write(name, data)),
  files_exists: onContext('files', ({ files }, name) => files.exists(name)),
  audio_play: onContext('audio', ({ audio }, name, how?: SoundOptions) => audio.play(name, how)),
  audio_is_playing: onContext('audio', ({ audio }, which) => audio.isPlaying(which)),
  audio_stop: onContext('audio', ({ audio }, ...which: [string?]) => audio.stop(...which)),
  assert: onContext('assert', (context, label, value) => context.assert(label, value), 'exact'),
  marker: onContext('marker', (context, name) => context.marker(name)),
  task: converting((state, label, id) => state.beginTask(label, id)),
  sync: pushing((state, thread) => {
    const { vm } = state;
    refuseColon(vm, thread);
    const label = readValue(vm.heap, vm.heap.slot(thread, 1), 'plain') as string;
    if (!isFunction(vm.heap.tagAt(vm.heap.slot(thread, 2)))) {
      throw new RetickError('usage', 'ctx.sync() takes a label and a function.', {
        argument: 'read',
      });
    }
    const read = (): unknown => {
      vm.lua.lua_pushvalue(thread, 2);
      const failed = vm.protectedCall(thread, 0);
      const value = readValue(vm.heap, vm.heap.slot(thread, -1), failed ? 'plain' : 'exact');
      if (failed) throw new Error(typeof value === 'string' ? value : show(value));
      return value;
    };
    pushValue(
      vm,
      thread,
      state.contextFor('sync').sync(label, () => state.aside('live', read)),
    );
  }),

  // While game logic runs, these two globals follow the run.
  time: converting(() => Math.floor(Date.now() / 1000)),
  clock: pushing(({ vm }, thread) => vm.lua.lua_pushnumber(thread, performance.now() / 1000)),
  /** Passes on the results of a call that may have asked for the time zone. */
  zoned({ vm }, thread) {
    const failure = vm.calendarFailure;
    vm.calendarFailure = undefined;
    if (failure) throw failure;
    return vm.lua.lua_gettop(thread);
  },
  print: pushing(({ vm }, thread) => console.log('%s', vm.shownText(vm.heap.slot(thread, 1)))),
  fail({ vm }, thread) {
    throw new RetickError('game-failed', vm.shownText(vm.heap.slot(thread, 1)));
  },
  colon,
  /** Makes a function that fails with this message. A Lua one would lose a tail call's line. */
  refusal: pushing(({ vm }, thread) => vm.pushService(thread, NAMES.indexOf('refuse'), 1)),
  refuse({ vm }, thread) {
    throw new RetickError('game-failed', vm.shownText(vm.heap.upvalueSlot(thread, 1)));
  },

  /** The plain form of a path, and the code there. */
  source({ vm, program }, thread) {
    const name = plainPath(vm.shownText(vm.heap.slot(thread, 1)));
    const file = program.sources.get(name);
    pushValue(vm, thread, name);
    pushValue(vm, thread, file && codeOf(name, file));
    return 2;
  },
  /** Gives a file's chunk an id by its name, whatever was loaded before it. */
  identify({ vm }, thread) {
    const { heap } = vm;
    const id = digestText(vm.shownText(heap.slot(thread, 2)))[0] + vm.lua.seed.value;
    heap.setWord(heap.word(heap.slot(thread, 1)) + Header.id, id);
    return 0;
  },
  in_tick: converting(({ vm }) => vm.lua.phase.value === Phase.tick),
  collect({ vm }, thread) {
    vm.collector.collectOpenly(() => vm.protectedCall(thread, 0));
    return 0;
  },
  /** An iterator over the table's keys in another order, if the line that asks is to get one. */
  other_order: pushing((state, thread) => {
    const { heap, lua } = state.vm;
    const [source, line] = [2, 3].map((index) =>
      readValue(heap, heap.slot(thread, index), 'plain'),
    );
    const isWanted = state.inspector.reordersAt({
      file: String(source).slice(1),
      line: Number(line),
    });
    if (isWanted) state.probe('other_order', () => lua.lua_pushvalue(thread, 1), thread);
    else lua.lua_pushnil(thread);
  }),
  tables: converting(({ vm }) => vm.lua.tables.value),

  view_canvas: pushing(({ canvas }, thread) => canvas.pushCanvas(thread)),
  view_context: pushing(({ canvas }, thread) => canvas.pushContext(thread)),
  object_get: pushing(({ canvas }, thread) => canvas.get(thread)),
  object_set: pushing(({ canvas }, thread) => canvas.set(thread)),
  object_call: pushing(({ canvas }, thread) => canvas.call(thread)),
  object_number: pushing(({ canvas }, thread) => canvas.toNumber(thread)),
};

export const NAMES = Object.keys(SERVICES);
