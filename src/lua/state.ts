import { defined } from '../format/assert.ts';
import { RetickError } from '../format/errors.ts';
import type { SourceLocation } from '../format/source-location.ts';
import { show } from '../format/text.ts';
import type { Context, View } from '../run/game.ts';
import { Canvas } from './canvas.ts';
import type { CompatVersion } from './compat.ts';
import { Describer } from './describe.ts';
import { RUNTIME } from './embedded.generated.ts';
import { Header, Phase, REGISTRY, Tag, USERDATA_BYTES } from './heap.ts';
import { NAMES, SERVICES } from './services.ts';
import type { Sources } from './sources.ts';
import { pushValue, readValue } from './values.ts';
import { type Image, Vm } from './vm.ts';

/** What all runs of one game share. */
export type Program = {
  module: WebAssembly.Module;
  sources: Sources;
  entry: string;
  compat?: CompatVersion;
  inspector: Inspector;
};

/** Whoever looks into the runs of a game from outside. */
export type Inspector = {
  /** Called before a run's Lua code is entered. */
  enter(state: LuaState): void;
  reordersAt(line: SourceLocation): boolean;
};

export type Saved = {
  image: Image;
  labels: number;
  frame: number;
  /** A function, because snapshots keep those by reference. */
  run(): Run;
};

/** What a run's states have in common: a restore replaces the state, but not its waiting tasks. */
type Run = { program: Program; latest?: LuaState };

/** The slots of the main thread's stack between calls. The first is the VM's message handler. */
const Slot = { runtime: 2, context: 3, generator: 4, state: 5 } as const;
const GENERATOR_BYTES = 32;
const FIRST_LABEL = 0x10000000;
const LABEL_MASK = 0x3fffffff;
const ASIDE_LABEL = 0x80000000;
const SERVICE_LIST = Object.values(SERVICES);

/** The state of a run of a Lua game: a VM of its own, and in it the value that `setup` returned. */
export class LuaState {
  readonly vm: Vm;
  readonly canvas: Canvas;
  private readonly run: Run;
  private describer: Describer | undefined;
  /** Set during a tick. */
  private context: Context | undefined;
  private labels = FIRST_LABEL;
  /** In `result`, the labels of objects that have none of their own. */
  private lentLabels: Map<number, number> | undefined;
  private disposed = false;

  constructor(run: Run, start: Saved | { seed: number }) {
    const { module, sources } = run.program;
    this.run = run;
    run.latest = this;
    const owner = {
      module,
      fileNames: [...sources.keys()],
      serve: (index: number, thread: number) => SERVICE_LIST[index](this, thread),
      label: (object: number) => this.label(object),
    };
    this.vm = new Vm(owner, 'seed' in start ? start : start.image);
    this.canvas = new Canvas(this.vm, 'seed' in start ? 0 : start.frame);
    if ('seed' in start) this.startRuntime(start.seed);
    else this.labels = start.labels;
  }

  /** Throws if the entry file is not Lua, or not a game, so that no run of it begins. */
  static check(program: Program): void {
    const state = new LuaState({ program }, { seed: 0 });
    state.aside('live', () => state.call('check', [program.entry]));
  }

  static setup(program: Program, context: Context): LuaState {
    const seed = context.random.stream('retick/lua').next();
    const state = new LuaState({ program }, { seed });
    const { vm } = state;
    // `local` differs from viewer to viewer, so making it must leave no trace.
    state.aside('repeatable', () => state.call('localise', [context.local]));
    program.inspector.enter(state);
    state.during(context, () =>
      state.call('setup', [program.entry, context.params], () => {
        vm.lua.lua_copy(vm.main, -1, Slot.state);
      }),
    );
    if (vm.heap.tagAt(state.slot(Slot.state)) !== Tag.table) warnOfNoState();
    return state;
  }

  static restore(saved: Saved): LuaState {
    return new LuaState(saved.run(), saved);
  }

  get program(): Program {
    return this.run.program;
  }

  get inspector(): Inspector {
    return this.run.program.inspector;
  }

  update(context: Context): void {
    this.inspector.enter(this);
    this.during(context, () => this.call('update', [context.tick, context.inputs]));
  }

  draw(view: View): void {
    this.aside('live', () => this.canvas.during(view, () => this.call('draw', [view.alpha])));
  }

  result(): unknown {
    const read = (slot: number): unknown => readValue(this.vm.heap, slot, 'plain');
    return this.aside('repeatable', () => this.call('result', [], read));
  }

  /** A copy of the Lua state as plain data. */
  read(): unknown {
    return readValue(this.vm.heap, this.slot(Slot.state), 'plain');
  }

  describe(): object {
    this.describer ??= new Describer(this.vm, this.vm.heap.word(this.slot(Slot.context)));
    return this.describer.describe(this.stateSlot, this.generator);
  }

  get stateSlot(): number {
    return this.slot(Slot.state);
  }

  /** Stands for math.random's state: every draw and every seed changes its first word. */
  get generator(): number {
    const { heap } = this.vm;
    const first = this.generatorAddress();
    return (heap.word(first) >>> 0) * 0x100000 + (heap.word(first + 4) >>> 12);
  }

  /**
   * Calls a function of runtime/probe.lua with what `push` pushes, and leaves its
   * result on the stack.
   */
  probe(name: string, push: () => void, thread = this.vm.main): void {
    const { vm } = this;
    const base = vm.lua.lua_gettop(thread);
    const failed = this.aside('repeatable', () => {
      vm.pushString(thread, 'retick.probe');
      vm.lua.lua_rawget(thread, REGISTRY);
      vm.pushString(thread, name);
      push();
      return vm.protectedCall(thread, vm.lua.lua_gettop(thread) - base - 1);
    });
    if (!failed) return;
    const thrown = readValue(vm.heap, vm.heap.slot(thread, -1), 'plain');
    vm.lua.lua_settop(thread, base);
    throw new Error(
      typeof thrown === 'string' ? thrown.replace(/^expression:\d+: /, '') : show(thrown),
    );
  }

  save(): Saved {
    return {
      image: this.vm.image(),
      labels: this.labels,
      frame: this.canvas.frame,
      run: keeping(this.run),
    };
  }

  dispose(): void {
    this.disposed = true;
    this.describer = undefined;
  }

  contextFor(member: string): Context {
    if (this.context) return this.context;
    throw new RetickError(
      'outside-tick',
      `ctx.${member} was used outside setup() and update(), where a replay would not repeat it. ` +
        'In draw(), in result() and in a task, use math.random() and os.time().',
      { member },
    );
  }

  beginTask(label: string, id: number): void {
    this.contextFor('task').task(label, () => {
      const state = this.disposed ? (this.run.latest as LuaState) : this;
      const read = (slot: number): unknown => readValue(state.vm.heap, slot, 'exact');
      return state.aside('live', () => state.call('task', [id], read));
    });
  }

  /**
   * Runs Lua code that a replay may skip, so that it moves no id, label or generator.
   * `repeatable` code gets the same answers each time; `live` code gets real random numbers.
   */
  aside<Result>(kind: 'live' | 'repeatable', run: () => Result): Result {
    const { lua, heap } = this.vm;
    const [phase, madeAside] = [lua.phase.value, lua.madeAside.value];
    const start = this.generatorAddress();
    const generator = heap.bytes.slice(start, start + GENERATOR_BYTES);
    lua.phase.value = Phase.aside;
    if (kind === 'live') heap.bytes.set(crypto.getRandomValues(generator.slice()), start);
    else {
      lua.madeAside.value = 0;
      this.lentLabels = new Map();
    }
    try {
      return run();
    } finally {
      lua.phase.value = phase;
      heap.bytes.set(generator, start);
      if (kind === 'repeatable') lua.madeAside.value = madeAside;
      this.lentLabels = undefined;
    }
  }

  private during(context: Context, run: () => void): void {
    this.context = context;
    try {
      run();
    } finally {
      this.context = undefined;
    }
  }

  /** Calls one of the functions that runtime/main.lua returns. */
  private call<Result>(
    name: string,
    args: readonly unknown[],
    take?: (slot: number) => Result,
  ): Result | undefined {
    const { vm } = this;
    return vm.call(() => {
      vm.pushString(vm.main, name);
      vm.lua.lua_rawget(vm.main, Slot.runtime);
      for (const value of args) pushValue(vm, vm.main, value);
    }, take);
  }

  private startRuntime(seed: number): void {
    const { vm } = this;
    const { lua, main } = vm;
    lua.luaL_openlibs(main);
    vm.pushString(main, RUNTIME.start);
    lua.luaL_loadstring(main, lua.lua_tolstring(main, -1, 0));
    lua.lua_copy(main, -1, 1);
    lua.lua_settop(main, 1);
    lua.lua_createtable(main, 0, SERVICE_LIST.length);
    for (const [index, name] of NAMES.entries()) {
      vm.pushString(main, name);
      vm.pushService(main, index);
      lua.lua_rawset(main, -3);
    }
    pushValue(vm, main, RUNTIME);
    pushValue(vm, main, seed);
    pushValue(vm, main, this.program.compat);
    if (lua.lua_pcallk(main, 4, Slot.state, 0, 0, 0)) throw new Error(vm.shownText(this.slot(1)));
    // A runtime with one more function must give a game the same ids.
    lua.madeByHost.value = 0;
  }

  private slot(index: number): number {
    return this.vm.heap.baseSlot(this.vm.main, index);
  }

  private generatorAddress(): number {
    const { heap } = this.vm;
    return heap.word(this.slot(Slot.generator)) + USERDATA_BYTES;
  }

  /** Objects are numbered as the ticks first show them, so that no two look the same. */
  private label(object: number): number {
    const { heap, lua } = this.vm;
    const word = heap.word(object + Header.label);
    if (word & LABEL_MASK) return word & LABEL_MASK;
    if (lua.phase.value !== Phase.aside) {
      this.labels = this.labels === LABEL_MASK ? FIRST_LABEL : this.labels + 1;
      heap.setWord(object + Header.label, word | this.labels);
      return this.labels;
    }
    const lent = this.lentLabels;
    if (!lent) return ASIDE_LABEL | object;
    // What `result` itself makes may be freed meanwhile, but it has an id that no other has.
    const key = heap.phaseOf(object) === Phase.aside ? -heap.word(object + Header.id) : object;
    if (!lent.has(key)) lent.set(key, lent.size + 1);
    return ASIDE_LABEL | defined(lent.get(key), 'a key is given its label before it is looked up');
  }
}

/** Once a process, and not once a module: the CLI evaluates this module afresh for every run. */
function warnOfNoState(): void {
  const warned = Symbol.for('retick.lua.noState');
  if (warned in globalThis) return;
  Reflect.set(globalThis, warned, true);
  console.warn(
    'retick: setup() returned no table as its state, so a replay checks only random draws and ' +
      'asserts. Globals and file-level locals are not checked.',
  );
}

/** Outside the class, so that the closure does not hold the VM. */
function keeping(run: Run): () => Run {
  return () => run;
}
