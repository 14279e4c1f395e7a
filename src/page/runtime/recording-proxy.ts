// A recording proxy takes the place of a browser's object, such as an event or a socket. Whatever the game
// reads from it or gets from its methods is journaled, so a replay needs no real one.

import { defined } from '../../format/assert.ts';
import { replace } from '../../sources/globals/replace.ts';
import { type Channel, channelFor, type Owner } from './channel.ts';
import { handlerOf, setHandler } from './event-handlers.ts';
import { PROTOTYPES } from './natives.ts';
import { type Anything, gameIsAsking, holderNamed, type Method } from './patch.ts';
import { runtime, type Wire, warn } from './runtime.ts';
import { type Callback, cancel, enqueue, makeCallback } from './tasks.ts';
import { errorWire, fromWire, METHOD, toWire } from './wire.ts';

/** What the entries of an object, and of all that is reached through it, are filed under. */
export type Origin = { kind: string; name: string };

type ProxyOptions = {
  prototype?: object;
  owner?: Owner;
  /** Members that are not journaled. */
  own?: PropertyDescriptorMap;
  /** Gives what to store in place of a member that is secret. */
  mask?(key: string, value: unknown): unknown;
};

const NOTHING: Wire = [undefined];
const LISTENING = ['addEventListener', 'removeEventListener'];

type Link = { real: Anything; origin: Origin; call(key: string, args: unknown[]): unknown };

const behind = new WeakMap<object, Link>();
/** The prototypes whose methods take a proxy. */
const forwarding: Record<string, unknown>[] = [];
/** An object that the game is given again must be the same object. */
const given = new WeakMap<object, { wire: Wire; value: unknown }>();
const givenByType = new Map<unknown, unknown[]>();

/** The browser's own object. A replay has none behind a proxy. */
export function realOf(value: Anything): Anything {
  const found = behind.get(value);
  return found ? found.real : value;
}

export function originOf(value: object): Origin | undefined {
  return behind.get(value)?.origin;
}

/** Lets a prototype's own methods take a proxy, for libraries that call or compare those. */
export function forwardMethods(holderName: string): void {
  const holder = holderNamed(holderName);
  if (!holder || !runtime.rules.hidesProxies) return;
  forwarding.push(holder);
  for (const [key, { value }] of Object.entries(Object.getOwnPropertyDescriptors(holder))) {
    if (typeof value !== 'function' || key === 'constructor') continue;
    replace(holder, key, (native) => {
      return function (this: object, ...args: unknown[]) {
        const link = behind.get(this);
        return link ? link.call(key, args) : native.apply(this, args);
      };
    });
  }
}

/** Puts another object behind the proxy that the game was given for `old`, and returns that. */
export function replaceReal(old: object, real: object): object {
  const known = defined(given.get(old), 'the game was given a proxy for the old object');
  const proxy = known.value as object;
  given.set(real, known);
  defined(behind.get(proxy), 'every proxy has a link').real = real;
  return proxy;
}

/** Asks the browser when recording, and hands back its answer or its error when replaying. */
export function observe(
  channel: Channel,
  origin: Origin,
  ask: () => unknown,
  owner?: Owner,
): Anything {
  let real: unknown;
  let asked = false;
  const wire = channel.read(() => {
    asked = true;
    try {
      real = ask();
    } catch (error) {
      return errorWire('throws', error);
    }
    return given.get(real as object)?.wire ?? toWire(real);
  }, owner);
  if (!wire) return undefined;
  if (wire.length === 1) return asked ? real : fromWire(wire);
  const [tag, type, number] = wire;
  if (tag === 'known') {
    return asked ? given.get(real as object)?.value : givenByType.get(type)?.[Number(number)];
  }
  if (tag === 'promise') return remember('Promise', real, promiseAsTask(origin, real as never));
  if (tag === 'object') {
    const value = recordingProxy(String(type), real, origin, { owner });
    // These come anew for every read, and there may be millions.
    return origin.kind === 'layout' || origin.kind === 'input'
      ? value
      : remember(type, real, value);
  }
  if (tag === 'opaque' && type !== 'Window') {
    const what = `A ${type} from ${origin.name}`;
    warn('opaque', what, `${what} is not stored, so a replay goes without it.`);
  }
  return asked && (tag === 'opaque' || tag === 'audio') ? real : fromWire(wire);
}

export function remember<Value>(type: unknown, real: unknown, value: Value): Value {
  if (runtime.watching) return value;
  const all = givenByType.get(type) ?? [];
  givenByType.set(type, all);
  if (real) given.set(real, { wire: ['known', type, all.length], value });
  all.push(real ? undefined : value);
  return value;
}

const gamesOwn = new WeakSet<object>();

/** For an object of the game's that the browser may hand back, so that the game gets the same one. */
export function rememberOwn<Own extends object>(own: Own): Own {
  if (gamesOwn.has(own) || !runtime.rules.hidesProxies) return own;
  gamesOwn.add(own);
  return remember('own', runtime.session.live ? own : undefined, own);
}

export function recordingProxy(
  type: string,
  real: Anything,
  origin: Origin,
  { prototype = prototypeNamed(type), owner, own, mask }: ProxyOptions = {},
): Anything {
  const channel = (what: string, first?: Wire): Channel =>
    channelFor(origin.kind, `${origin.name}.${what}`, first);
  const isShared = (key: string): boolean =>
    key in Object.prototype ||
    LISTENING.includes(key) ||
    (key in Array.prototype && key !== 'length' && isArrayMethod(prototype, key)) ||
    isSubclassMember(prototype, key);
  const call = (key: string, args: unknown[]): unknown => {
    if (!gameIsAsking()) return link.real?.[key](...args);
    const wrap = type === 'LockManager' && runtime.rules.hidesProxies ? asAwaitedTask : asTask;
    const passed = args.map((arg) =>
      typeof arg === 'function' ? wrap(origin, arg as Method) : realOf(arg),
    );
    // A style is asked for one property after another, and each has its own history.
    const about = key === 'getPropertyValue' ? String(args[0]) : '';
    return observe(
      channel(`${key}(${about})`, NOTHING),
      origin,
      () => link.real[key](...passed),
      owner,
    );
  };
  const link: Link = { real, origin, call };
  const read = (key: string): unknown => {
    if (!gameIsAsking()) return link.real?.[key];
    const ask = (): unknown => (mask ? mask(key, link.real[key]) : link.real[key]);
    const value = observe(channel(key), origin, ask, owner);
    if (value !== METHOD) return mask && link.real ? link.real[key] : value;
    const holder = forwarding.find(
      (each) => Object.hasOwn(each, key) && Object.prototype.isPrototypeOf.call(each, target),
    );
    return holder?.[key] ?? ((...args: unknown[]) => call(key, args));
  };
  // A stored record with a Blob in it is such a proxy, and games copy records.
  const hasKeys = type === 'Object' && runtime.rules.hidesProxies;
  const recordedKeys = (): string[] =>
    (hasKeys && observe(channel('keys()'), origin, () => Object.keys(link.real))) || [];
  const target = type === 'Array' ? [] : Object.create(prototype, own ?? {});
  const isOwn = (key: string): boolean => key !== 'length' && Object.hasOwn(target, key);
  const proxy: object = new Proxy(target, {
    get(_, key) {
      if (key === Symbol.iterator && key in prototype && !own?.[key]) return Array.prototype.values;
      if (key === Symbol.asyncIterator && runtime.rules.hidesProxies)
        return asyncIteratorOf(proxy, type);
      if (typeof key === 'symbol' || isOwn(key) || isShared(key)) {
        return Reflect.get(target, key, proxy);
      }
      if (key === 'then') return undefined;
      return /^on[a-z]+$/.test(key) ? handlerOf(proxy, key.slice(2)) : read(key);
    },
    set(_, key, value) {
      if (Object.getOwnPropertyDescriptor(target, key)?.set) target[key] = value;
      else if (typeof key === 'string' && /^on[a-z]+$/.test(key))
        setHandler(proxy, key.slice(2), value);
      else {
        // The game's function may call the method whose place it takes.
        if (link.real && typeof value !== 'function') Reflect.set(link.real, key, realOf(value));
        const open = { writable: true, enumerable: true, configurable: true };
        Reflect.defineProperty(target, key, { value, ...open });
      }
      return true;
    },
    ownKeys: () => [...new Set([...recordedKeys(), ...Reflect.ownKeys(target)])],
    getOwnPropertyDescriptor(_, key) {
      const found = Reflect.getOwnPropertyDescriptor(target, key);
      if (found || typeof key === 'symbol' || !recordedKeys().includes(key)) return found;
      return { get: () => read(key), enumerable: true, configurable: true };
    },
    has(_, key) {
      if (typeof key === 'symbol' || Object.hasOwn(target, key)) return key in target;
      if (!gameIsAsking()) return key in (link.real ?? target);
      return Boolean(observe(channel(`has(${key})`), origin, () => key in link.real));
    },
  });
  behind.set(proxy, link);
  return proxy;
}

/** A list of a type that this browser lacks, such as `TouchList`, can still be iterated, and an object listened to. */
function prototypeNamed(type: string): object {
  return (
    PROTOTYPES.get(type) ?? {
      [Symbol.iterator]: Array.prototype.values,
      [Symbol.toStringTag]: type,
      addEventListener: EventTarget.prototype.addEventListener,
      removeEventListener: EventTarget.prototype.removeEventListener,
    }
  );
}

/** Such as a folder's. It is the same function as one with a name, which can be journaled. */
function asyncIteratorOf(proxy: Anything, type: string): Method | undefined {
  if (/Iterator$/.test(type)) return () => proxy;
  const method = Reflect.get(prototypeNamed(type), Symbol.asyncIterator);
  return method && (() => proxy[method.name]());
}

function isArrayMethod(prototype: object, key: string): boolean {
  return (
    Object.getOwnPropertyDescriptor(prototype, key)?.value === Reflect.get(Array.prototype, key)
  );
}

/** The browser's own prototypes have a tag, and those of a game's subclass have none. */
function isSubclassMember(prototype: object | null, key: string): boolean {
  if (!prototype || prototype === Array.prototype) return false;
  if (Object.hasOwn(prototype, Symbol.toStringTag)) return false;
  return Object.hasOwn(prototype, key) || isSubclassMember(Object.getPrototypeOf(prototype), key);
}

export function callbackFor(
  origin: Origin,
  run: Method,
  self?: () => unknown,
): Callback<unknown[]> {
  return makeCallback<unknown[]>('callback', origin.name, (args = []) => {
    const first = observe(
      channelFor(origin.kind, `${origin.name}.argument`),
      origin,
      () => args[0],
    );
    run.call(self?.(), first, self?.());
  });
}

/** A function for the browser to call, which runs the game's function as a task. */
export function asTask(origin: Origin, run: Method): Method {
  const callback = callbackFor(origin, run);
  return (...args) => enqueue(callback, args);
}

/** For a browser that waits for the function's result, as it does before it releases a lock. */
function asAwaitedTask(origin: Origin, run: Method): Method {
  let start: Method;
  const result = new Promise((resolve) => {
    start = asTask(origin, (given) => resolve((async () => run(given))()));
  });
  // A replay has nobody who waits for it.
  result.catch(() => {});
  return (given) => {
    start(given);
    return result;
  };
}

type Settled = [fulfilled: boolean, value: unknown];

/** A promise that settles in a task, with a journaled outcome. A replay has no `real` one. */
function promiseAsTask(origin: Origin, real: Promise<unknown> | undefined): Promise<unknown> {
  if (runtime.watching) return new Promise(() => {});
  return new Promise((resolve, reject) => {
    const callback: Callback<Settled> = makeCallback('promise', origin.name, (settled) => {
      cancel(callback);
      try {
        const channel = channelFor(origin.kind, `${origin.name}.outcome`, NOTHING);
        resolve(observe(channel, origin, () => outcomeOf(settled as Settled)));
      } catch (error) {
        reject(error);
      }
    });
    real?.then(
      (value) => enqueue(callback, [true, value]),
      (error) => enqueue(callback, [false, error]),
    );
  });
}

function outcomeOf([fulfilled, value]: Settled): unknown {
  if (fulfilled) return value;
  throw value;
}
