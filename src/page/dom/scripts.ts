// The browser runs an inserted script or an imported module whenever it has arrived. So each is
// started from a task of its own, which is held open until it has run.
import { awaitedAsTask } from '../runtime/awaited.ts';
import { firstOf, inNextTurn, listen, realTimeout } from '../runtime/natives.ts';
import { patchGetter, patchSetter } from '../runtime/patch.ts';
import { runtime, warn } from '../runtime/runtime.ts';
import { IMPORT_HOOK, OUTSIDE_SCRIPT, OWN_SCRIPT, SCRIPT_TYPE } from '../runtime/schema.ts';
import {
  activity,
  type Callback,
  cancel,
  enqueue,
  holdTask,
  inGame,
  makeCallback,
} from '../runtime/tasks.ts';
import { absoluteUrl, isOwnUrl, urlName } from '../runtime/urls.ts';

/** A live game is not kept waiting longer for a script. */
const LONGEST_HOLD_MS = 8000;

const waiting = new Map<HTMLScriptElement, { url: string; start(): void }>();
let phase: 'parsing' | 'loading' | 'loaded' = 'parsing';

export function installScripts(): void {
  const { prototype } = HTMLScriptElement;
  patchGetter(prototype, 'src', (script, native) => waiting.get(script)?.url ?? native());
  patchSetter(prototype, 'src', (script, url, native) => {
    const start = (): void => {
      waiting.delete(script);
      // Scripts that are under way together then run in the order in which they were started.
      script.async = false;
      native(url);
    };
    waiting.set(script, { url: absoluteUrl(url), start });
    if (phase === 'loaded') inTaskOfItsOwn('script', () => startAndHold(script));
    else if (phase === 'loading') queueMicrotask(start);
  });
  // Scripts that are inserted while the page loads keep it loading, as they would without retick.
  listen(document, 'DOMContentLoaded', () => {
    phase = 'loading';
    for (const { start } of [...waiting.values()]) start();
  });
  listen(window, 'load', () => (phase = 'loaded'));
  listen(document, 'load', noteOutcome, true);
  listen(document, 'error', noteOutcome, true);
  Object.defineProperty(window, IMPORT_HOOK, { value: importing, writable: true });
}

function inTaskOfItsOwn(type: string, run: () => void): void {
  const callback: Callback = makeCallback('script', type, () => {
    cancel(callback);
    run();
  });
  if (runtime.session.live) enqueue(callback);
}

/** Holds the task until the function that this returns is called. */
function hold(name: string): () => void {
  let release: (() => void) | undefined = holdTask();
  const end = (): void => {
    if (release) inNextTurn(release);
    release = undefined;
  };
  activity.awaited = name;
  if (runtime.session.live) realTimeout(end, LONGEST_HOLD_MS);
  return end;
}

function startAndHold(script: HTMLScriptElement): void {
  const { url, start } = waiting.get(script) ?? {};
  if (!start) return;
  start();
  if (!script.isConnected || !SCRIPT_TYPE.test(script.type) || script.noModule) return;
  firstOf(script, 'load', 'error').then(hold(urlName(url)));
}

type Import = (specifier: unknown, options?: unknown) => Promise<unknown>;

/** The server rewrites `import(x)` to call this with an importer for that file. */
function importing(load: Import): Import {
  return (specifier, options) => {
    if (!inGame()) return load(specifier, options);
    const name = `the module ${specifier}`;
    const module = new Promise((resolve) => {
      inTaskOfItsOwn('import', () => {
        const release = hold(name);
        const end = (): void => {
          if (activity.onCallback === end) activity.onCallback = undefined;
          release();
        };
        // A module that awaits at its top level may be waiting for another task.
        activity.onCallback = end;
        const loading = load(specifier, options);
        loading.then(end, end);
        resolve(loading);
      });
    });
    return awaitedAsTask('import', module, { name });
  };
}

function noteOutcome({ target, type }: Event): void {
  if (!(target instanceof HTMLScriptElement)) return;
  const url = target.getAttribute('src');
  const name = url === null ? 'in the page' : urlName(url);
  const isOwn = url === null || isOwnUrl(url);
  if (type === 'error') {
    // The browser does not say which file of a module's graph was missing.
    const imports = target.type === 'module' ? ', or a module that it imports,' : '';
    warn(isOwn ? OWN_SCRIPT : OUTSIDE_SCRIPT, name, `The script ${name}${imports} did not load.`);
  } else if (!isOwn) {
    const advice = "Put a copy among the game's files, or take it out.";
    warn('foreign script', name, `A replay cannot load the script ${name}. ${advice}`);
  }
}
