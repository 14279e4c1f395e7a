import { typeName } from '../../format/text.ts';
import { JOINING_PATH } from '../../upload/protocol.ts';
import { inNextTurn, listen, realOrigin } from '../runtime/natives.ts';
import { type Realm, runtime, warn } from '../runtime/runtime.ts';
import { LATE, type PageFacts, SCRIPT_TYPE } from '../runtime/schema.ts';
import { frameId } from '../runtime/tasks.ts';
import { advanceAnimations } from './css-clock.ts';
import { imageLoad } from './images.ts';
import { installApis } from './install.ts';
import { baseUrl, nativeBaseUrl } from './location.ts';
import { isNodeOrWindow, nodeAt, observeTrees, pathOf } from './nodes.ts';
import { observeAttributes, pageTexts } from './text.ts';
import { observeView, showView } from './view.ts';
import { dispatchAgain, journalEvent } from './whole-events.ts';

/** Under its own name, the script is a file that holds nothing of the game's. */
const OWN_FILE = /\/retick-page(\.min)?\.js([?#]|$)/;

export function windowRealm(): Realm {
  const ownScript = (document.currentScript as HTMLScriptElement | null)?.src;
  const ownFile = OWN_FILE.test(ownScript ?? '') ? ownScript : undefined;
  const workerScript =
    runtime.embedded?.files[JOINING_PATH] ?? (runtime.served ? realOrigin + JOINING_PATH : ownFile);
  return { ...WINDOW, ownScript, workerScript };
}

export function windowSize(): PageFacts {
  return { width: innerWidth, height: innerHeight };
}

const WINDOW: Omit<Realm, 'ownScript' | 'workerScript'> = {
  id: frameId,
  baseUrl,
  nativeBaseUrl,
  start(onLoaded) {
    // This listener is the first, so the game's own come after the loads that were kept waiting.
    if (document.readyState === 'complete') inNextTurn(onLoaded);
    else listen(window, 'load', onLoaded, { once: true });
    if (runtime.session.live && !runtime.served) warnIfLate();
    installApis();
  },
  isGone: () => frameId !== '' && document.defaultView?.document !== document,
  texts: pageTexts,
  observeText: (onChange) => observeTrees(onChange, { childList: true, characterData: true }),
  observeAttributes,
  observeView,
  journalEvent,
  dispatchAgain,
  show(entries) {
    showView(entries);
    if (runtime.painting) advanceAnimations();
  },
  loadOf: imageLoad,
  imageSource: (object) => (object instanceof HTMLImageElement ? object.src : undefined),
  toWire(value) {
    if (isNodeOrWindow(value)) return ['node', pathOf(value)];
    if (value instanceof Storage) return ['storage', value === localStorage];
    if (typeName(value) !== 'AudioBuffer') return undefined;
    const { numberOfChannels, length, sampleRate } = value as AudioBuffer;
    return ['audio', numberOfChannels, length, sampleRate];
  },
  fromWire([tag, ...parts]) {
    if (tag === 'node') return nodeAt(parts[0]);
    if (tag === 'storage') return parts[0] ? localStorage : sessionStorage;
    const [numberOfChannels, length, sampleRate] = parts as number[];
    return tag === 'audio' ? new AudioBuffer({ numberOfChannels, length, sampleRate }) : undefined;
  },
};

/** A deferred script, such as the one that Vite puts first, waits until the page is parsed. */
function runsWhileLoading(script: HTMLScriptElement): boolean {
  const type = script.type.trim().toLowerCase();
  const isDeferred = !script.async && (type === 'module' || (script.defer && script.src !== ''));
  return SCRIPT_TYPE.test(type) && !isDeferred;
}

function warnIfLate(): void {
  const { scripts, currentScript, readyState } = document;
  const first = [...scripts].find(runsWhileLoading);
  if (readyState === 'loading' && first === (currentScript ?? undefined)) return;
  warn(
    LATE,
    '',
    "The recorder was not the page's first script, and nothing that began before it is recorded. " +
      'To ask for consent first, load it at the start, and ask before you send the file.',
  );
}
