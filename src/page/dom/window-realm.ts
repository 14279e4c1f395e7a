import { typeName } from '../../format/text.ts';
import { inNextTurn, listen } from '../runtime/natives.ts';
import { type Realm, runtime, warn } from '../runtime/runtime.ts';
import { LATE, SCRIPT_TYPE } from '../runtime/schema.ts';
import { installApis } from './install.ts';
import { isNodeOrWindow, nodeAt, observeTrees, pathOf } from './nodes.ts';
import { observeAttributes, pageTexts } from './text.ts';
import { observeView } from './view.ts';

export const windowRealm: Realm = {
  ownScript: (document.currentScript as HTMLScriptElement | null)?.src,
  baseUrl: () => document.baseURI,
  size: () => ({ width: innerWidth, height: innerHeight }),
  start(onLoaded) {
    // This listener is the first, so the game's own come after the loads that were kept waiting.
    if (document.readyState === 'complete') inNextTurn(onLoaded);
    else listen(window, 'load', onLoaded, { once: true });
    if (runtime.session.live && !runtime.served) warnIfLate();
    installApis();
  },
  // Parsers differ in where they split a text and in the white space that ends a page.
  text: () => pageTexts().join('').trim(),
  observeText: (onChange) => observeTrees(onChange, { childList: true, characterData: true }),
  observeAttributes,
  observeView,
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

function warnIfLate(): void {
  const { scripts, currentScript, readyState } = document;
  const isCode = (script: HTMLScriptElement): boolean => SCRIPT_TYPE.test(script.type.trim());
  if (readyState === 'loading' && [...scripts].find(isCode) === currentScript) return;
  warn(
    LATE,
    '',
    "The recorder was not the page's first script, and nothing that began before it is recorded. " +
      'To ask for consent first, load it at the start, and ask before you send the file.',
  );
}
