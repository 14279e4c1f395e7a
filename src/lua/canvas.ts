import { RetickError } from '../format/errors.ts';
import { isPlainObject } from '../format/values.ts';
import type { View } from '../run/game.ts';
import { REGISTRY, Tag } from './heap.ts';
import { pushValue, readValue } from './values.ts';
import type { Vm } from './vm.ts';

/** Where runtime/view.lua leaves the metatable. */
const METATABLE = 'retick.object';

/** A method keeps the object that it was read from. */
type Held = { value: unknown; owner?: unknown };

/**
 * Lends JavaScript objects to one call of `draw`. Lua holds each as a userdata with two words:
 * the number of the call, and a place in a list. Call 0 stands for every call, and has the canvas
 * and its context, so that a game may keep those two.
 */
export class Canvas {
  /** How many calls of `draw` have begun. */
  frame: number;
  private readonly vm: Vm;
  private view: View | undefined;
  private held: Held[] = [];

  constructor(vm: Vm, frame: number) {
    this.vm = vm;
    this.frame = frame;
  }

  during(view: View, draw: () => void): void {
    this.view = view;
    this.frame++;
    try {
      draw();
    } finally {
      this.view = undefined;
      this.held = [];
    }
  }

  pushCanvas(thread: number): void {
    this.pushHandle(thread, 0, 0);
  }

  pushContext(thread: number): void {
    this.pushHandle(thread, 0, 1);
  }

  /** `__index` */
  get(thread: number): void {
    const owner = this.argument(thread, 1) as Record<PropertyKey, unknown>;
    this.push(thread, { value: owner[this.argument(thread, 2) as string], owner });
  }

  /** `__newindex` */
  set(thread: number): void {
    const [owner, key, value] = [1, 2, 3].map((index) => this.argument(thread, index));
    (owner as Record<PropertyKey, unknown>)[key as string] = value;
  }

  /** `__call`, written with a dot or with a colon. */
  call(thread: number): void {
    const { value, owner } = this.heldAt(thread, 1);
    const given: unknown[] = [];
    for (let index = 2, top = this.vm.lua.lua_gettop(thread); index <= top; index++) {
      given.push(this.argument(thread, index));
    }
    if (given[0] === owner) given.shift();
    this.push(thread, { value: Reflect.apply(value as () => unknown, owner, given) });
  }

  /** With no screen every answer is a null object, which counts as 0. */
  toNumber(thread: number): void {
    pushValue(this.vm, thread, Number(this.argument(thread, 1)));
  }

  private argument(thread: number, index: number): unknown {
    const { heap } = this.vm;
    const slot = heap.slot(thread, index);
    if (heap.tagAt(slot) === Tag.userdata) return this.heldAt(thread, index).value;
    const value = readValue(heap, slot, 'plain');
    // The canvas takes an empty array both for a list, as in setLineDash({}), and for options.
    return isPlainObject(value) && Object.keys(value).length === 0 ? [] : value;
  }

  private heldAt(thread: number, index: number): Held {
    const { view, vm } = this;
    if (!view)
      throw new RetickError('invalid-call', 'The canvas can be used only in draw().', {
        method: 'canvas',
      });
    const data = vm.lua.lua_touserdata(thread, index);
    const place = vm.heap.word(data + 4);
    if (vm.heap.word(data) === 0) return { value: place === 0 ? view.canvas : view.context };
    if (vm.heap.word(data) === this.frame) return this.held[place];
    throw new RetickError(
      'invalid-call',
      'A gradient, a method or another object of the canvas lasts for one draw(). Get it again.',
      { method: 'canvas' },
    );
  }

  private push(thread: number, held: Held): void {
    const { value } = held;
    if (Object(value) !== value) pushValue(this.vm, thread, value);
    else this.pushHandle(thread, this.frame, this.held.push(held) - 1);
  }

  private pushHandle(thread: number, frame: number, place: number): void {
    const { lua, heap } = this.vm;
    const data = lua.lua_newuserdatauv(thread, 8, 0);
    heap.setWord(data, frame);
    heap.setWord(data + 4, place);
    this.vm.pushString(thread, METATABLE);
    lua.lua_rawget(thread, REGISTRY);
    lua.lua_setmetatable(thread, -2);
  }
}
