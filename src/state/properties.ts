// Reads an object's own properties, those that Object.keys leaves out too, and runs no getter.
import { type Family, Kind } from './kinds.ts';

export type Property = { key: string | symbol; descriptor: PropertyDescriptor };

/** Listing all keys of a longer array costs far more than hashing it. */
export const SHORT_LIST = 256;
/** What engines put on an error, each in its own way. */
const ENGINES_OWN = /^(stack|fileName|lineNumber|columnNumber|line|column|sourceURL)$/;
const getterOf: (this: object, key: string) => unknown = Reflect.get({}, '__lookupGetter__');

export function isList({ kind }: Family): boolean {
  return kind === Kind.array || kind === Kind.view;
}

export function hasGetter(object: object, keys: readonly string[]): boolean {
  for (let i = 0; i < keys.length; i++) if (getterOf.call(object, keys[i])) return true;
  return false;
}

/** Whether it has state in any property but its items and its `visible` enumerable ones. */
export function hasHiddenKeys(object: object, family: Family, visible = 0): boolean {
  if (family.kind !== Kind.object || family.unseen)
    return stateKeys(object, family).length > visible;
  return (
    Object.getOwnPropertyNames(object).length > visible ||
    Object.getOwnPropertySymbols(object).length > 0
  );
}

/** All that hold state, but for the items of a list. */
export function propertiesOf(object: object, family: Family): Property[] {
  return stateKeys(object, family).flatMap((key) => {
    const descriptor = Object.getOwnPropertyDescriptor(object, key);
    return descriptor ? { key, descriptor } : [];
  });
}

export function privateFieldsOf(object: object, { privateReaders }: Family): [string, unknown][] {
  return privateReaders.flatMap((read) => Object.entries(read(object) ?? {}));
}

/** Its properties and then its #private fields. `asValue` gives what stands for a getter. */
export function fieldsOf(
  object: object,
  family: Family,
  asValue: (accessor: PropertyDescriptor) => unknown,
): [key: string | symbol, value: unknown][] {
  const properties = propertiesOf(object, family).map(
    ({ key, descriptor }): [string | symbol, unknown] => [
      key,
      'value' in descriptor ? descriptor.value : asValue(descriptor),
    ],
  );
  return [...properties, ...privateFieldsOf(object, family)];
}

function stateKeys(object: object, family: Family): (string | symbol)[] {
  const { kind } = family;
  if (!family.named && !isList(family)) return [];
  // Under symbols, Node keeps what a browser keeps out of sight.
  if (family.unseen === 'inherited') return Object.keys(object);
  const symbols = Object.getOwnPropertySymbols(object);
  if (isList(family)) return [...listNames(object as unknown[], family), ...symbols];
  const isState = (key: string): boolean =>
    kind === Kind.error ? !ENGINES_OWN.test(key) : kind !== Kind.regExp || key !== 'lastIndex';
  return [...Object.getOwnPropertyNames(object).filter(isState), ...symbols];
}

function listNames(list: unknown[], { kind, named, isClass }: Family): string[] {
  const { length = 0 } = list;
  if (length > SHORT_LIST && !isClass) {
    if (kind === Kind.view) return [];
    if (Object.values(list).length === length && !list.includes(undefined)) return [];
  }
  const names = Object.getOwnPropertyNames(list);
  // An array subclass's shape has its indexes among its keys.
  if (named) return names.filter((key) => key !== 'length');
  if (kind === Kind.view) return names.slice(length);
  return names.slice(names.lastIndexOf('length') + 1);
}
