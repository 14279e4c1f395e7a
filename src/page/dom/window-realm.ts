import { typeName } from '../../format/text.ts';
import { listen } from '../runtime/natives.ts';
import type { Realm } from '../runtime/runtime.ts';
import { installApis } from './install.ts';
import { isNodeOrWindow, nodeAt, observeTrees, pathOf } from './nodes.ts';
import { pageTexts } from './text.ts';

export const windowRealm: Realm = {
  ownScript: (document.currentScript as HTMLScriptElement | null)?.src,
  baseUrl: () => document.baseURI,
  size: () => ({ width: innerWidth, height: innerHeight }),
  start(onLoaded) {
    // This listener is the first, so the game's own come after the loads that were kept waiting.
    listen(window, 'load', onLoaded, { once: true });
    installApis();
  },
  // Parsers differ in where they split a text and in the white space that ends a page.
  text: () => pageTexts().join('').trim(),
  observeText: (onChange) => observeTrees(onChange, { childList: true, characterData: true }),
  imageSource: (object) => (object instanceof HTMLImageElement ? object.src : undefined),
  toWire(value) {
    if (isNodeOrWindow(value)) return ['node', pathOf(value)];
    if (typeName(value) !== 'AudioBuffer') return undefined;
    const { numberOfChannels, length, sampleRate } = value as AudioBuffer;
    return ['audio', numberOfChannels, length, sampleRate];
  },
  fromWire([tag, ...parts]) {
    if (tag === 'node') return nodeAt(parts[0]);
    const [numberOfChannels, length, sampleRate] = parts as number[];
    return tag === 'audio' ? new AudioBuffer({ numberOfChannels, length, sampleRate }) : undefined;
  },
};
