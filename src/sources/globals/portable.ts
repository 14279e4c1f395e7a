// The built-ins whose results depend on the engine alone, and so need nothing of a run.

import { MODULE_GLOBAL, POWER_GLOBAL } from '../../portable/hooks.ts';
import { atan2, hypot, pow, UNARY, version1Pow } from '../../portable/math.ts';
import { fromRadix, toRadix } from '../../portable/radix.ts';
import { type Compare, type Sortable, sortInPlace } from '../../portable/sort.ts';
import { active } from '../deterministic-globals.ts';
import { type Method, replace } from './replace.ts';

/** The modules of games that are being evaluated, as retick/vite has them report. */
const openModules = new Set<string>();
let anyModuleIsOpen = false;

function isPortable(): boolean {
  return active.runGlobals !== undefined || anyModuleIsOpen;
}

export function installPortable(): void {
  installMath();
  installPower();
  installSort(Array.prototype);
  installSort(Object.getPrototypeOf(Int8Array.prototype));
  installRadix();
  installNaNBits();
  defineHook(MODULE_GLOBAL, (name: string, isOpen: boolean) => {
    if (isOpen) openModules.add(name);
    else openModules.delete(name);
    anyModuleIsOpen = openModules.size > 0;
  });
}

function defineHook(name: string, value: unknown): void {
  Object.defineProperty(globalThis, name, { value, configurable: true });
}

function installMath(): void {
  for (const [name, portable] of Object.entries(UNARY)) {
    replace(Math, name, (native) => (x) => (isPortable() ? portable(+x) : native(x)));
  }
  replace(Math, 'atan2', (native) => (y, x) => (isPortable() ? atan2(+y, +x) : native(y, x)));
  replace(Math, 'pow', (native) => (x, y) => {
    if (!isPortable()) return native(x, y);
    return active.runGlobals?.rules.standardMath === false ? version1Pow(+x, +y) : pow(+x, +y);
  });
  replace(Math, 'hypot', (native) => (...sides) => {
    if (!isPortable()) return native(...sides);
    for (let i = 0; i < sides.length; i++) sides[i] = +sides[i];
    return hypot(sides);
  });
}

/** The standard lets an engine store any NaN that it likes. */
function installNaNBits(): void {
  const { setUint16, setUint32, setBigUint64 } = DataView.prototype;
  const stores: [key: string, store: Method, bits: number | bigint][] = [
    ['setFloat16', setUint16, 0x7e00],
    ['setFloat32', setUint32, 0x7fc00000],
    ['setFloat64', setBigUint64, 0x7ff8n << 48n],
  ];
  for (const [key, store, bits] of stores) {
    replace(DataView.prototype, key, (native) => {
      return function (this: DataView, offset: number, value: number, littleEndian?: boolean) {
        const isFixed = active.runGlobals?.rules.standardMath && Number.isNaN(value);
        return (isFixed ? store : native).call(this, offset, isFixed ? bits : value, littleEndian);
      };
    });
  }
}

function installPower(): void {
  // Through the wrapper, which also serves any copy of retick that was loaded before this one.
  const wrapped = Math.pow;
  defineHook(POWER_GLOBAL, (base: number, exponent: number): number | bigint => {
    if (typeof base === 'number' && typeof exponent === 'number') return wrapped(base, exponent);
    // Negation coerces as `**` does, to a number or a BigInt.
    const x: number | bigint = -(-base);
    const y: number | bigint = -(-exponent);
    return typeof x === 'bigint' ? BigInt(x) ** (y as unknown as bigint) : wrapped(x, y);
  });
}

/** With no comparator, every engine gives the same order already. */
function installSort(prototype: object): void {
  const applies = (list: unknown, compare: unknown): boolean =>
    isPortable() && typeof compare === 'function' && typeof list === 'object' && list !== null;
  replace(prototype, 'sort', (native) => {
    return function (this: Sortable, compare: Compare) {
      return applies(this, compare) ? sortInPlace(this, compare) : native.call(this, compare);
    };
  });
  replace(prototype, 'toSorted', (native) => {
    return function (this: Sortable, compare: Compare) {
      if (!applies(this, compare)) return native.call(this, compare);
      const copy = native.call(this, () => 0);
      return sortInPlace(copy, compare);
    };
  });
}

function installRadix(): void {
  const numberIn = Number.prototype.valueOf;
  const isApproximated = (value: number): boolean =>
    Number.isFinite(value) && !Number.isSafeInteger(value);
  replace(Number.prototype, 'toString', (native) => {
    return function (this: number, radix?: number) {
      if (radix === undefined || !isPortable()) return native.call(this, radix);
      const value = numberIn.call(this);
      const base = Math.trunc(radix);
      const applies = base >= 2 && base <= 36 && base !== 10 && isApproximated(value);
      return applies ? toRadix(value, base) : native.call(value, base);
    };
  });
  replace(globalThis, 'parseInt', (native) => (text, radix) => {
    const value = native(text, radix);
    const applies = Math.abs(value) > Number.MAX_SAFE_INTEGER && isPortable();
    return applies ? fromRadix(`${text}`, radix | 0) : value;
  });
  replace(Number, 'parseInt', () => globalThis.parseInt);
}
