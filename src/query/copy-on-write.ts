import { typeName } from '../format/text.ts';
import { isNative } from '../state/code.ts';
import { badExpression } from './query.ts';
import { Reads } from './reads.ts';

// Stands between an expression and the game. What the expression writes goes to copies.

type Callable = (...args: unknown[]) => unknown;

/** The methods of built-in objects that only read. */
const READING =
  /^(get(?!Context)|has|is[A-Z]|to[A-Z]|query|find|index|last|parse|(en|de)code|contains|matches|closest|includes|entries|keys?$|values?$|valueOf|forEach|item|at$|next$|map|filter|reduce|some|every|join|slice|subarray|\[Symbol)/;
const LOOK_UP = /^(get|has)$/;
/** How engines say that an object lacks a #private field. */
const WRONG_RECEIVER = /private|must be an instance of|not the right class/i;
/** Methods and getters that use #private fields, which a view lacks. */
const needOwnObject = new WeakSet<Callable>();

/** Whether its contents lie in the engine, where a proxy does not reach. */
function isBuiltIn(object: object): boolean {
  return !/^(Object|Array|Function|Error|Module)$/.test(typeName(object));
}

export class CopyOnWrite {
  readonly reads = new Reads();
  ranGameCode = false;
  private readonly views = new Map<unknown, unknown>();
  private readonly originals = new Map<unknown, unknown>();

  viewOf(value: unknown): unknown {
    if (Object(value) !== value || this.originals.has(value)) return value;
    const view = this.views.get(value) ?? this.makeView(value as object);
    this.views.set(value, view);
    this.originals.set(view, value);
    return view;
  }

  private makeView(original: object): object {
    let copy: object | undefined;
    const writable = (): object => (copy ??= shallowCopyOf(original));
    // A proxy must agree with what its target has fixed, so the target is a blank.
    const blank = typeof original === 'function' ? () => {} : Array.isArray(original) ? [] : {};
    return new Proxy(blank, {
      get: (_, key, view) => {
        const isCopied = copy && (Object.hasOwn(copy, key) || Object.hasOwn(original, key));
        return isCopied
          ? this.viewOf(Reflect.get(writable(), key, view))
          : this.read(original, key, view);
      },
      has: (_, key) => (copy ? key in copy : this.reads.note(original, key, () => key in original)),
      ownKeys: () => {
        this.reads.note(original, undefined, () => Reflect.ownKeys(original).length);
        return Reflect.ownKeys(copy ?? original);
      },
      getPrototypeOf: () => Object.getPrototypeOf(original),
      getOwnPropertyDescriptor(_, key) {
        const found = Reflect.getOwnPropertyDescriptor(copy ?? original, key);
        const configurable = !(key === 'length' && Array.isArray(blank));
        return found && { enumerable: found.enumerable, writable: true, configurable };
      },
      set: (_, key, value) =>
        Reflect.defineProperty(writable(), key, fieldOf(writable(), key, value)),
      defineProperty: (_, key, field) => Reflect.defineProperty(writable(), key, field),
      deleteProperty: (_, key) => Reflect.deleteProperty(writable(), key),
      apply: (_, receiver, args) => this.call(original as Callable, receiver, args),
    });
  }

  private read(holder: object, key: PropertyKey, view: object): unknown {
    // Through it, `map` and its like make their results, and `instanceof` compares.
    if (key === 'constructor' || key === 'prototype') return Reflect.get(holder, key);
    const getter = isBuiltIn(holder) ? undefined : getterOf(holder, key);
    if (getter) return this.call(getter, view, []);
    return this.viewOf(this.reads.note(holder, key, () => Reflect.get(holder, key)));
  }

  private call(called: Callable, receiver: unknown, args: unknown[]): unknown {
    const holder = this.originals.get(receiver);
    const isGameCode = !isNative(called);
    // A bare call has the expression's scope as its receiver, which is no view.
    const isMethod = holder !== undefined && holder !== globalThis;
    if (isMethod ? isBuiltIn(holder as object) : !isGameCode) {
      return this.callBuiltIn(called, holder, args);
    }
    if (isGameCode) this.ranGameCode = this.reads.isOpaque = true;
    if (needOwnObject.has(called)) return this.viewOf(Reflect.apply(called, holder, args));
    try {
      const result = Reflect.apply(called, receiver, args);
      return isGameCode ? this.viewOf(result) : result;
    } catch (error) {
      if (!(error instanceof TypeError && WRONG_RECEIVER.test(error.message))) throw error;
      needOwnObject.add(called);
      return this.viewOf(Reflect.apply(called, holder, args));
    }
  }

  private callBuiltIn(called: Callable, holder: unknown, args: unknown[]): unknown {
    const { name } = called;
    if (!READING.test(name)) {
      throw badExpression(`${name}() could change the game, so an expression may not call it.`);
    }
    const given = args.map((arg) =>
      typeof arg === 'function'
        ? (...values: unknown[]) => arg(...values.map((value) => this.viewOf(value)))
        : (this.originals.get(arg) ?? arg),
    );
    const call = (): unknown => Reflect.apply(called, holder, given);
    if (LOOK_UP.test(name)) return this.viewOf(this.reads.note(holder, undefined, call));
    this.reads.isOpaque = true;
    return this.viewOf(call());
  }
}

function getterOf(holder: object, key: PropertyKey): Callable | undefined {
  return Reflect.get({}, '__lookupGetter__').call(holder, key);
}

function shallowCopyOf(original: object): object {
  const copy = Array.isArray(original) ? Array.from(original) : {};
  for (const key of Array.isArray(original) ? [] : Object.keys(original)) {
    const field = Object.getOwnPropertyDescriptor(original, key);
    Object.defineProperty(copy, key, { ...field, configurable: true });
  }
  return copy;
}

function fieldOf(copy: object, key: PropertyKey, value: unknown): PropertyDescriptor {
  const isLength = key === 'length' && Array.isArray(copy);
  return isLength ? { value } : { value, writable: true, enumerable: true, configurable: true };
}
