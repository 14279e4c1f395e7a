// The addresses that the game can read are those that it had when it was recorded.

import { EMBEDDED_IMPORT_HOOK } from '../runtime/embedded.ts';
import { mapCssUrls, mapEveryCssUrl, outsideUrlOf } from '../runtime/outside-files.ts';
import {
  type Anything,
  eachMember,
  patchConstructor,
  patchGetter,
  patchMethods,
} from '../runtime/patch.ts';
import { here, runtime, warn } from '../runtime/runtime.ts';
import { PLACE_HOOK, UNREACHED_HOOK } from '../runtime/schema.ts';
import { perThread } from '../runtime/thread.ts';
import { absoluteUrl, servedUrl, shownUrl } from '../runtime/urls.ts';

/** The members of a location that follow from its `href`. */
export const URL_PARTS = 'href origin protocol host hostname port pathname search hash';

/** What rewritten code gets in place of objects that cannot be patched, such as `location`. */
export const substitutes = perThread('substitutes', () => new WeakMap<object, object>());

export function installAddresses(): void {
  const value = (read: Anything): unknown =>
    typeof read === 'string' ? shownUrl(read) : (substitutes.get(read) ?? read);
  Object.defineProperty(globalThis, PLACE_HOOK, { value });
  if (runtime.embedded)
    Object.defineProperty(globalThis, EMBEDDED_IMPORT_HOOK, { value: embeddedImport });
  if (!runtime.rules.mapsAddresses) return;
  Object.defineProperty(globalThis, UNREACHED_HOOK, { value: warnOfUnreached });
  eachMember({ window: 'origin', MessageEvent: 'origin', Request: 'url' }, (holder, key) => {
    patchGetter(holder, key, (_self, native) => shownUrl(native()));
  });
  patchConstructor('FontFace', ([family, source, ...rest], native) =>
    native(family, typeof source === 'string' ? servedCss(source) : source, ...rest),
  );
  patchMethods({ Worklet: 'addModule' }, (_self, [url, ...rest], native) =>
    native(servedUrl(url), ...rest),
  );
  if (!here.realm.isWorker) return;
  patchConstructor('Request', ([input, ...rest], native) =>
    native(input instanceof Request ? input : absoluteUrl(input), ...rest),
  );
}

/** A bare name is left to the import map. */
function embeddedImport(specifier: unknown, modulePath: string): unknown {
  if (!/^(\.{0,2}\/|https?:)/.test(String(specifier))) return specifier;
  const base = outsideUrlOf(modulePath) ?? runtime.start.origin + modulePath;
  return servedUrl(new URL(String(specifier), base).href).split('#')[0];
}

export function servedCss(css: string): string {
  // There the browser would start a relative URL from another place than the game does.
  const mapsAll = here.realm.isWorker || runtime.embedded;
  return (mapsAll ? mapEveryCssUrl : mapCssUrls)(css, servedUrl);
}

export function warnOfUnreached(where: string): void {
  warn(
    'address',
    where,
    `Code in ${where} reads \`location\` in a way that retick cannot rewrite, so there a replay has another host and port.`,
  );
}
