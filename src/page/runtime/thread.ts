// A page and its frames run on one thread and may call one another, so they take turns in one
// series of tasks. Each has its own copy of this script, and a frame's copy borrows the page's state.

/** What a page offers to its frames, on its window. */
export const FRAME_HOOK = '__retickFrame';

export type FrameJoin = { id: string; shared: Map<string, unknown> };

function askParent(): FrameJoin | undefined {
  try {
    const parent: object = Reflect.get(globalThis, 'parent') ?? globalThis;
    return parent === globalThis ? undefined : Reflect.get(parent, FRAME_HOOK)?.(globalThis);
  } catch {
    // The parent is of another origin.
    return undefined;
  }
}

/** Set in a frame that its page records. */
export const joined = askParent();
export const shared = joined?.shared ?? new Map<string, unknown>();

/** State that a page and its frames have in common. */
export function perThread<State>(name: string, make: () => State): State {
  if (!shared.has(name)) shared.set(name, make());
  return shared.get(name) as State;
}
