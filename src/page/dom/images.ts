import { setSubject } from '../apis/subjects.ts';
import { drawing } from '../runtime/draw-hash.ts';
import { journalGetters } from '../runtime/journaled.ts';
import { firstOf, listen, realTimeout } from '../runtime/natives.ts';
import { BLANK_IMAGE } from '../runtime/outside-files.ts';
import { patchGetter, patchSetter } from '../runtime/patch.ts';
import { here, runtime, warn } from '../runtime/runtime.ts';
import { expectLoad, type Load, withoutRecording } from '../runtime/tasks.ts';
import {
  absoluteUrl,
  isKept,
  isMadeInPage,
  isOwnUrl,
  servedUrl,
  shownUrl,
  urlName,
} from '../runtime/urls.ts';

const LOOK_AGAIN_MS = 20;

const replaced = new WeakMap<object, string>();
const failed = new WeakSet<EventTarget>();

export function installImages(): void {
  const images = HTMLImageElement.prototype;
  journalGetters('load', { HTMLImageElement: 'complete naturalWidth naturalHeight width height' });
  patchSetter(images, 'src', setSource);
  patchGetter(images, 'src', (image, native) => replaced.get(image) ?? shownUrl(native()));
  listen(document, 'error', ({ target }) => target && failed.add(target), true);
}

function setSource(image: HTMLImageElement, url: unknown, native: (url: unknown) => void): void {
  const own = isOwnUrl(url) || isKept(url);
  const served = url === '' ? url : servedUrl(url);
  drawing.forget(image);
  setSubject(image, urlName(url));
  replaced.delete(image);
  if (!own) {
    const site = new URL(absoluteUrl(url), here.realm.baseUrl()).host;
    warn(
      'image',
      site,
      `Images from ${site} are not stored. A replay draws them blank, unless retick's cache has them.`,
    );
  }
  if (runtime.session.live) {
    native(served);
    return;
  }
  if (!own) replaced.set(image, absoluteUrl(url));
  failed.delete(image);
  native(own ? served : BLANK_IMAGE);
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
  const isFile = isOwnUrl(shownUrl(src)) && !isMadeInPage(shownUrl(src));
  const done = loaded.then(() => (isFile && failed.has(target) ? Promise.reject() : undefined));
  return { name: urlName(src), done };
}
