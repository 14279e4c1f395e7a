// The browser runs an imported module whenever it has arrived. So the import is started from a task
// of its own, which is held open until the module has run.
import { awaitedAsTask } from '../runtime/awaited.ts';
import { inNextTurn, realTimeout } from '../runtime/natives.ts';
import { runtime } from '../runtime/runtime.ts';
import { IMPORT_HOOK } from '../runtime/schema.ts';
import {
  activity,
  type Callback,
  cancel,
  enqueue,
  holdTask,
  inGame,
  makeCallback,
} from '../runtime/tasks.ts';
import { servedUrl } from '../runtime/urls.ts';

type Import = (specifier: unknown, options?: unknown) => Promise<unknown>;

/** A live game is not kept waiting longer for a script. */
export const LONGEST_HOLD_MS = 8000;

export function installImports(): void {
  Object.defineProperty(globalThis, IMPORT_HOOK, { value: importing, writable: true });
}

/** `ready` keeps a live task from beginning, and so from holding up the game, while a download lasts. */
export function inTaskOfItsOwn(type: string, run: () => void, ready?: Promise<unknown>): void {
  const callback: Callback = makeCallback('script', type, () => {
    cancel(callback);
    run();
  });
  if (!runtime.session.live) return;
  if (ready) ready.then(() => enqueue(callback));
  else enqueue(callback);
}

/** Holds the task until the function that this returns is called. */
export function hold(name: string): () => void {
  let release: (() => void) | undefined = holdTask();
  const end = (): void => {
    if (release) inNextTurn(release);
    release = undefined;
  };
  activity.awaited = name;
  if (runtime.session.live) realTimeout(end, LONGEST_HOLD_MS);
  return end;
}

/** Calls `release` once the module has run, or has made a callback that it may be waiting for. */
export function untilEvaluated(
  load: () => Promise<unknown>,
  release: () => void,
): Promise<unknown> {
  let ended = false;
  const end = (): void => {
    if (activity.onCallback === end) activity.onCallback = undefined;
    if (!ended) release();
    ended = true;
  };
  activity.onCallback = end;
  const loading = load();
  loading.then(end, end);
  return loading;
}

/** The server rewrites `import(x)` to call this with an importer for that file. */
function importing(load: Import): Import {
  return (specifier, options) => {
    if (!inGame() || !runtime.start.lowered) return load(specifier, options);
    const name = `the module ${specifier}`;
    const served =
      /^(https?:)?\/\//.test(String(specifier)) && !runtime.embedded
        ? servedUrl(specifier)
        : specifier;
    const module = new Promise((resolve) => {
      inTaskOfItsOwn('import', () =>
        resolve(untilEvaluated(() => load(served, options), hold(name))),
      );
    });
    return awaitedAsTask('import', module, { name });
  };
}
