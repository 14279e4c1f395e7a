// Which of the usual telltales a browser has is state: `window.chrome` may set a particle count. A
// replay takes away those that the recording's browser lacked, and makes up those that it had.
import { typeName } from '../../format/text.ts';
import { channelFor } from '../runtime/channel.ts';
import type { Table } from '../runtime/patch.ts';
import { type Anything, eachMember } from '../runtime/patch.ts';
import { runtime } from '../runtime/runtime.ts';

const TOUCH = 'ontouchstart ontouchmove ontouchend ontouchcancel';
const HANDLERS = `${TOUCH} onmousewheel onpointerrawupdate onscrollend onwebkitanimationend
  onwebkittransitionend onmozfullscreenchange onwebkitfullscreenchange ongesturestart`;
const TELLTALES = {
  window: `chrome opera safari netscape InstallTrigger mozInnerScreenX mozPaintCount orientation
    onorientationchange ondevicemotion ondeviceorientation webkitRequestAnimationFrame
    webkitCancelAnimationFrame mozRequestAnimationFrame webkitAudioContext webkitURL WebKitCSSMatrix
    requestIdleCallback cancelIdleCallback Touch TouchEvent TouchList DocumentTouch GestureEvent
    DeviceMotionEvent DeviceOrientationEvent webkitSpeechRecognition speechSynthesis scheduler
    webkitRequestFileSystem openDatabase showOpenFilePicker trustedTypes ${HANDLERS}`,
  Navigator: `userAgentData deviceMemory connection oscpu buildID standalone vibrate getBattery gpu
    keyboard share canShare wakeLock getUserMedia webkitGetUserMedia mozGetUserMedia doNotTrack
    webkitGetGamepads webkitTemporaryStorage serviceWorker clipboard bluetooth usb hid xr scheduling`,
  Document: `webkitHidden webkitVisibilityState mozHidden webkitFullscreenElement webkitIsFullScreen
    webkitFullscreenEnabled webkitCurrentFullScreenElement webkitExitFullscreen webkitCancelFullScreen
    mozFullScreen mozFullScreenElement mozFullScreenEnabled mozCancelFullScreen createTouch ${HANDLERS}`,
  Element:
    'webkitRequestFullscreen webkitRequestFullScreen mozRequestFullScreen mozMatchesSelector scrollIntoViewIfNeeded',
  HTMLElement: HANDLERS,
  HTMLVideoElement: 'requestVideoFrameCallback cancelVideoFrameCallback',
  CanvasRenderingContext2D: 'mozImageSmoothingEnabled webkitImageSmoothingEnabled letterSpacing',
};
const LATER_TELLTALES = {
  OffscreenCanvas: 'toBlob',
  HTMLCanvasElement: 'mozOpaque mozPrintCallback',
  HTMLMediaElement: 'captureStream mozCaptureStream mozPreservesPitch fastSeek',
  AudioParam: 'cancelAndHoldAtTime',
  AudioListener: 'positionX positionY positionZ forwardX forwardY forwardZ upX upY upZ',
};
const OBJECTS = /^(chrome|opera|safari|netscape|InstallTrigger|speechSynthesis)$/;
const METHODS =
  /^([A-Z]|(webkit|moz)?([rR]equest|[cC]ancel|[eE]xit|[gG]et|create|show|open|scrollInto|can)|vibrate|share|toBlob|fastSeek|(moz)?[cC]aptureStream)/;

const MAX_MEMBERS = 1000;

export function installPresence(): void {
  // It would put a different number into the page on every run.
  Reflect.deleteProperty(Performance.prototype, 'memory');
  const { journalsWholeDevice } = runtime.rules;
  matchTelltales(journalsWholeDevice ? { ...TELLTALES, ...LATER_TELLTALES } : TELLTALES);
  if (journalsWholeDevice) matchNavigator();
}

/** Every member, by its name, with `()` after a method's. */
function matchNavigator(): void {
  const prototype = Object.getPrototypeOf(navigator);
  const here = Object.entries(Object.getOwnPropertyDescriptors(prototype))
    .filter(([key]) => key !== 'constructor')
    .map(([key, { get }]) => (get ? key : `${key}()`));
  const [recorded] = channelFor('device', 'navigator').read(() => [here.join(' ')]) ?? [];
  if (runtime.session.live || typeof recorded !== 'string') return;
  const wanted = recorded.split(' ', MAX_MEMBERS);
  const keyOf = (member: string): string => member.replace('()', '');
  for (const member of here) if (!wanted.includes(member)) remove(prototype, keyOf(member));
  for (const member of wanted.filter((each) => !(keyOf(each) in prototype))) {
    const made = member.endsWith('()') ? { writable: true, value() {} } : { get: () => null };
    Object.defineProperty(prototype, keyOf(member), {
      configurable: true,
      enumerable: true,
      ...made,
    });
  }
}

function matchTelltales(telltales: Table): void {
  const here: string[] = [];
  eachMember(telltales, (holder, key, name) => {
    if (key in holder) here.push(`${name}.${key}`);
  });
  const [recorded] = channelFor('device', 'features').read(() => [here.join(' ')]) ?? [];
  if (runtime.session.live || typeof recorded !== 'string') return;
  const wanted = new Set(recorded.split(' '));
  eachMember(telltales, (holder, key, name) => {
    if (!wanted.has(`${name}.${key}`)) remove(holder, key);
    else if (!(key in holder)) Object.defineProperty(holder, key, madeUp(holder, key));
  });
}

function remove(holder: Anything, key: string): void {
  if (Object.hasOwn(holder, key) && !Reflect.deleteProperty(holder, key)) holder[key] = undefined;
}

/** The other patches then give it the recorded answers. */
function madeUp(holder: Anything, key: string): PropertyDescriptor {
  const open = { configurable: true, writable: true };
  if (key === 'scheduler') return { ...open, value: { postTask() {}, yield() {} } };
  // Firefox's listener has no such parameters, and a game that found them goes on to set them.
  if (typeName(holder) === 'AudioListener') return { configurable: true, get: spareAudioParam };
  if (OBJECTS.test(key)) return { ...open, value: {} };
  const plainKey = key.replace(/^(webkit|moz)([A-Z])/, (_, _prefix, first) => first.toLowerCase());
  const plain = [plainKey, key.replace(/^webkit/, '')]
    .map((each) => Object.getOwnPropertyDescriptor(holder, each)?.value)
    .find(Boolean);
  if (plain) return { ...open, value: plain };
  if (METHODS.test(key)) return { ...open, value: function madeUp() {} };
  return { configurable: true, get: () => null, set() {} };
}

let spareParam: object | undefined;

function spareAudioParam(): object {
  const { OfflineAudioContext } = globalThis as Anything;
  spareParam ??= new OfflineAudioContext(1, 1, 44_100).createGain().gain as object;
  return spareParam;
}
