import { typeName } from '../../format/text.ts';
import { journalCalls, journalGetters, journalQuestions } from '../runtime/journaled.ts';
import { patchGetter, patchMethod } from '../runtime/patch.ts';
import { warn } from '../runtime/runtime.ts';

const OWN_WAY = /^(constructor|gpu|(webkit)?[gG]etGamepads)$/;

export function installDevice(): void {
  // All of `navigator`, with whatever is reached through it: the clipboard, the position, the rest.
  const [className, prototype] = [typeName(navigator), Object.getPrototypeOf(navigator)];
  const keys = Object.getOwnPropertyNames(prototype).filter((key) => !OWN_WAY.test(key));
  const isMethod = (key: string): boolean =>
    'value' in (Object.getOwnPropertyDescriptor(prototype, key) ?? {});
  journalGetters('device', { [className]: keys.filter((key) => !isMethod(key)).join(' ') });
  journalCalls('device', { [className]: keys.filter(isMethod).join(' ') });
  journalGetters('device', {
    window: 'isSecureContext crossOriginIsolated speechSynthesis',
    Document: `hidden visibilityState webkitHidden webkitVisibilityState mozHidden referrer lastModified
      fullscreen fullscreenEnabled webkitFullscreenEnabled mozFullScreenEnabled webkitIsFullScreen mozFullScreen`,
    'Document ShadowRoot': `activeElement pointerLockElement fullscreenElement webkitFullscreenElement
      webkitCurrentFullScreenElement mozFullScreenElement`,
    Performance: 'timing navigation',
    PerformanceEntry: 'startTime duration',
  });
  journalCalls('device', {
    Document: 'hasFocus',
    Performance: 'getEntries getEntriesByType getEntriesByName',
  });
  journalQuestions('device', {
    CSS: 'supports',
    HTMLMediaElement: 'canPlayType',
    FontFaceSet: 'check',
  });
  patchMethod(Performance.prototype, 'toJSON', ({ timeOrigin, timing, navigation }) => ({
    timeOrigin,
    timing,
    navigation,
  }));
  patchGetter(prototype, 'gpu', () => ({
    requestAdapter: refuseAdapter,
    getPreferredCanvasFormat: () => 'bgra8unorm',
  }));
  const { Notification } = globalThis;
  patchGetter(Notification, 'permission', () => 'denied');
  patchMethod(Notification, 'requestPermission', async () => 'denied');
}

async function refuseAdapter(): Promise<null> {
  warn('webgpu', '', 'WebGPU is not recorded, so the page is told that there is no adapter.');
  return null;
}
