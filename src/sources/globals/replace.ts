/** Puts a wrapper in a built-in's place, with its name, length and property attributes. */
export function replace<Owner extends object, Key extends keyof Owner>(
  owner: Owner,
  key: Key,
  wrap: (native: Owner[Key]) => Owner[Key],
): void {
  const native = owner[key];
  const wrapper = wrap(native);
  for (const trait of ['name', 'length']) {
    Object.defineProperty(wrapper, trait, { value: Reflect.get(native as object, trait) });
  }
  Object.defineProperty(owner, key, { value: wrapper, writable: true, configurable: true });
}
