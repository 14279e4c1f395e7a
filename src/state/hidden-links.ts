// The language does not tell what is behind a Proxy, or which objects are keys of a WeakMap.
// sources/globals/hidden-links.ts notes both here as they are made.

export const proxyParts = new WeakMap<object, { target: object; handler: object }>();
export const weakMapKeys = new WeakSet<object>();

/** Objects that were frozen outside any tick, as a module's constants are. */
export const frozenOutsideTicks = new WeakSet<object>();

/** What is behind any number of proxies. Reading that runs none of their traps. */
export function withoutProxies(object: object): object {
  const parts = proxyParts.get(object);
  return parts ? withoutProxies(parts.target) : object;
}
