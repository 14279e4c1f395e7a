import { drawing } from '../runtime/draw-hash.ts';
import { journalGetters } from '../runtime/journaled.ts';
import { firstOf, listen, realTimeout } from '../runtime/natives.ts';
import { patchGetter, patchMethod, patchSetter } from '../runtime/patch.ts';
import { runtime, warn } from '../runtime/runtime.ts';
import { expectLoad, type Load, withoutRecording } from '../runtime/tasks.ts';
import { absoluteUrl, isMadeInPage, isOwnUrl, urlName } from '../runtime/urls.ts';

/** One clear pixel, which a replay draws in place of another site's image. */
const BLANK = 'data:image/gif;base64,R0lGODlhAQABAIAAAAAAAAAAACH5BAEAAAAALAAAAAABAAEAAAIBRAA7';

const LOOK_AGAIN_MS = 20;

const replaced = new WeakMap<object, string>();
const failed = new WeakSet<EventTarget>();

export function installImages(): void {
  const images = HTMLImageElement.prototype;
  journalGetters('load', { HTMLImageElement: 'complete naturalWidth naturalHeight width height' });
  patchSetter(images, 'src', setSource);
  patchGetter(images, 'src', (image, native) => replaced.get(image) ?? native());
  patchMethod(Element.prototype, 'setAttribute', (element, args, native) => {
    const isSource =
      /^src$/i.test(args[0]) &&
      (element instanceof HTMLImageElement || element instanceof HTMLScriptElement);
    if (isSource) element.src = args[1];
    else native(...args);
  });
  listen(document, 'error', ({ target }) => target && failed.add(target), true);
}

function setSource(image: HTMLImageElement, url: unknown, native: (url: unknown) => void): void {
  const own = isOwnUrl(url);
  drawing.forget(image);
  replaced.delete(image);
  if (!own) {
    const site = new URL(absoluteUrl(url), location.href).host;
    warn('image', site, `Images from ${site} are not stored, so a replay draws them blank.`);
  }
  if (runtime.session.live) {
    native(url);
    return;
  }
  if (!own) replaced.set(image, absoluteUrl(url));
  failed.delete(image);
  native(own ? url : BLANK);
  if (String(url) !== '') expectLoad(urlName(url), settled(image));
}

/** Resolves when the image has loaded or failed, or when it is plain that it will do neither. */
function settled(image: HTMLImageElement): Promise<void> {
  return new Promise((resolve) => {
    let heard = false;
    firstOf(image, 'load', 'error').then((type) => {
      heard = true;
      if (type === 'error') failed.add(image);
      resolve();
    });
    const look = (): void => {
      const isTemplate = !image.ownerDocument.defaultView;
      // A lazy image that is out of sight never loads.
      if (image.loading === 'lazy') image.loading = 'eager';
      if (heard || isTemplate || !image.getAttribute('src')) resolve();
      else realTimeout(look, LOOK_AGAIN_MS);
    };
    realTimeout(look, LOOK_AGAIN_MS);
  });
}

/** What a replay must have before it may tell the game that this has loaded. */
export function imageLoad(target: object): Load | undefined {
  if (!(target instanceof HTMLImageElement)) return undefined;
  const { src, complete } = withoutRecording(() => ({
    src: target.src,
    complete: target.complete,
  }));
  const loaded = complete ? Promise.resolve() : settled(target);
  const isFile = isOwnUrl(src) && !isMadeInPage(src);
  const done = loaded.then(() => (isFile && failed.has(target) ? Promise.reject() : undefined));
  return { name: urlName(src), done };
}
