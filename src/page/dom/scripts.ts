// The browser runs an inserted script whenever it has arrived. So each is
// started from a task of its own, which is held open until it has run.

import { hold, inTaskOfItsOwn } from '../apis/imports.ts';
import { firstOf, listen, realFetch } from '../runtime/natives.ts';
import { patchGetter, patchSetter } from '../runtime/patch.ts';
import { runtime, warn } from '../runtime/runtime.ts';
import { OUTSIDE_SCRIPT, OWN_SCRIPT, SCRIPT_TYPE } from '../runtime/schema.ts';
import { absoluteUrl, isKept, isOwnUrl, servedUrl, shownUrl, urlName } from '../runtime/urls.ts';
import { noteMadeScript } from './location.ts';

const waiting = new Map<Element, { given: string; url: string; start(): void }>();
/** Scripts from other sites are downloaded before their task, in the order of their insertion. */
let downloads: Promise<unknown> | undefined;
let phase: 'parsing' | 'loading' | 'loaded' = 'parsing';

export function installScripts(): void {
  const { prototype } = HTMLScriptElement;
  patchGetter(prototype, 'src', (script, native) => waiting.get(script)?.url ?? shownUrl(native()));
  patchSetter(prototype, 'src', (script, url, native) => {
    const start = (): void => {
      waiting.delete(script);
      // Scripts that are under way together then run in the order in which they were started.
      script.async = false;
      native(servedUrl(url));
    };
    waiting.set(script, { given: String(url), url: absoluteUrl(url), start });
    noteMadeScript(String(url));
    if (phase === 'loaded') inTaskOfItsOwn('script', () => startAndHold(script), download(url));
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
}

/** The `src` attribute of a script that has not been started yet. */
export function waitingSource(script: Element): string | undefined {
  return waiting.get(script)?.given;
}

/** Has retick's server fetch it, so that the game runs on meanwhile. */
function download(url: unknown): Promise<unknown> | undefined {
  if (!runtime.session.live || !isKept(url)) return downloads;
  const own = realFetch(String(servedUrl(url)), { method: 'HEAD', redirect: 'manual' }).catch(
    () => {},
  );
  downloads = Promise.all([downloads, own]);
  return downloads;
}

function startAndHold(script: HTMLScriptElement): void {
  const { url, start } = waiting.get(script) ?? {};
  if (!start) return;
  start();
  if (!script.isConnected || !SCRIPT_TYPE.test(script.type) || script.noModule) return;
  firstOf(script, 'load', 'error').then(hold(urlName(url)));
}

function noteOutcome({ target, type }: Event): void {
  if (!(target instanceof HTMLScriptElement)) return;
  const given = target.getAttribute('src');
  const url = given === null ? null : shownUrl(absoluteUrl(given));
  const name = url === null ? 'in the page' : urlName(url);
  const isOwn = url === null || isOwnUrl(url);
  if (type === 'error') {
    // The browser does not say which file of a module's graph was missing.
    const imports = target.type === 'module' ? ', or a module that it imports,' : '';
    warn(isOwn ? OWN_SCRIPT : OUTSIDE_SCRIPT, name, `The script ${name}${imports} did not load.`);
  } else if (!isOwn && !runtime.served) {
    const advice = 'Run `retick record` on the page once to put it there.';
    warn('foreign script', name, `A replay needs the script ${name} in retick's cache. ${advice}`);
  }
}
