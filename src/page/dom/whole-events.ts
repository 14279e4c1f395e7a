import type { Entry } from '../../format/entries.ts';
import { VIEW } from '../../journal/journal.ts';
import { heard, maskFor } from '../apis/event-view.ts';
import { channelFor } from '../runtime/channel.ts';
import { stampOf } from '../runtime/clock.ts';
import { familyOfEvent, fieldsOfWhole } from '../runtime/event-fields.ts';
import { listen, PROTOTYPES } from '../runtime/natives.ts';
import type { Anything } from '../runtime/patch.ts';
import { words } from '../runtime/patch.ts';
import { redactWire } from '../runtime/redact.ts';
import type { RecordedEvent, Wire } from '../runtime/runtime.ts';
import { runtime } from '../runtime/runtime.ts';
import { UNHEARD_EVENT } from '../runtime/schema.ts';
import { frameId, withoutRecording } from '../runtime/tasks.ts';
import { isNodeOrWindow, pathOf } from './nodes.ts';
import { describeTarget, findTarget, obstacleTo } from './targets.ts';

// Input events are stored whole, so that a rerun can give them to listeners that the recording lacks.

/** What a replay has to load for itself, and so cannot dispatch. */
const LOADING = /^(load|error|abort)$/;
/** Moves are stored only where the game listens, as there are so many. */
const UNHEARD =
  'keydown keyup pointerdown pointerup mousedown mouseup click dblclick contextmenu wheel blur';
const NOT_BUBBLING = /^(focus|blur|(mouse|pointer)(enter|leave))$/;

export function journalEvent(real: Event | undefined, type: string, listening: object): void {
  if (!isNodeOrWindow(listening) || LOADING.test(type)) return;
  const whole = channelFor('input', `${type}.whole`).read(() => wholeOf(real as Event)) ?? [];
  // So what the game reads of these is not stored a second time.
  for (const [key, value] of fieldsOfWhole(type, whole))
    channelFor('input', `event.${key}`).predict([value]);
}

/** Empty for an event outside the document. */
function wholeOf(event: Anything): Wire {
  const target = event.composedPath()[0] ?? event.target;
  const path = isNodeOrWindow(target) ? pathOf(target) : undefined;
  if (path === undefined) return [];
  const mask = maskFor(event);
  const fields = familyOfEvent(event.type).keys.map((key) =>
    mask ? mask(key, event[key]) : event[key],
  );
  return [path, describeTarget(target), event.bubbles, ...fields];
}

/** The function that it returns gives the events since its last call that no listener heard. */
export function observeUnheard(): () => Entry[] {
  const seen: [Event, unknown[]][] = [];
  const note = (event: Event): void => {
    const { type, isTrusted, target } = event;
    if (!isTrusted || (type === 'blur' && target !== window)) return;
    withoutRecording(() => {
      const whole = redactWire('input', `${type}.whole`, wholeOf(event));
      seen.push([event, [stampOf(event.timeStamp) / 10, type, ...whole]]);
    });
  };
  // On a deployed site, what the game does not listen to is none of the recording's business.
  if (runtime.served)
    for (const type of words(UNHEARD)) listen(window, type, note, { capture: true, passive: true });
  return () =>
    seen
      .splice(0)
      .flatMap(([event, value]) =>
        heard.has(event) ? [] : { kind: VIEW, name: UNHEARD_EVENT + frameId, value },
      );
}

export function dispatchAgain({
  type,
  whole,
  target: known,
  field,
}: RecordedEvent): Event | string {
  const [path, description, bubbles = !NOT_BUBBLING.test(type)] = whole ?? [];
  const target = whole
    ? findTarget(String(path), String(description))
    : ((known ?? window) as Node);
  const obstacle = target ? obstacleToClick(type, target) : 'gone';
  if (
    obstacle &&
    /^(click|dblclick|submit|input|change)$|down$|start$/.test(type) &&
    !/^(key|anim|trans)/.test(type)
  ) {
    return `${description ?? describeTarget(target as Node)} is ${obstacle}`;
  }
  const { className, keys } = familyOfEvent(type);
  const fields = Object.fromEntries(
    whole ? fieldsOfWhole(type, whole) : keys.map((key) => [key, field(key)]),
  );
  const init = { ...fields, bubbles, cancelable: true, composed: true, view: window };
  const event: Event = Reflect.construct(Object(PROTOTYPES.get(className)).constructor, [
    type,
    init,
  ]);
  // What the browser did of its own accord, such as to submit a form, is in the recording too.
  event.preventDefault();
  let passed: EventTarget[] = [];
  const receiver = target ?? document.body;
  const notePath = (): void => {
    passed = event.composedPath();
  };
  listen(window, type, notePath, { capture: true, once: true });
  receiver.dispatchEvent(event);
  return asTrusted(event, { ...fields, target: receiver, composedPath: () => passed });
}

let pressed: object | undefined;

/** A button may be hidden by being pressed, and still gets that click. */
function obstacleToClick(type: string, target: Node | Window): string | undefined {
  if (/^(pointer|mouse)(down|up)$/.test(type) && !obstacleTo(target)) pressed = target;
  if (type !== 'click') return undefined;
  const wasPressed = pressed === target;
  pressed = undefined;
  return wasPressed ? undefined : obstacleTo(target);
}

/** Its listeners are called once the dispatch is over, and must find it as they would have. */
function asTrusted(event: Anything, fields: object): Event {
  const own = {
    ...fields,
    defaultPrevented: false,
    preventDefault() {
      event.defaultPrevented = true;
    },
  };
  for (const [key, value] of Object.entries(own)) {
    if (value !== undefined) Object.defineProperty(event, key, { value, writable: true });
  }
  return event;
}
