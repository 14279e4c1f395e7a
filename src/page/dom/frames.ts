// A frame runs its scripts whenever they have arrived. So the task that gives it a page is held open
// until that has loaded, and the frame's own copy of retick joins in meanwhile.

import { hold, LONGEST_HOLD_MS } from '../apis/imports.ts';
import { channelFor } from '../runtime/channel.ts';
import { inNextTurn, listen, realTimeout } from '../runtime/natives.ts';
import { here, runtime, warn } from '../runtime/runtime.ts';
import { FRAME } from '../runtime/schema.ts';
import { endTask, taskState, withoutRecording } from '../runtime/tasks.ts';
import { FRAME_HOOK, type FrameJoin, joined, shared } from '../runtime/thread.ts';
import { forgetFrameRequests } from '../runtime/timers.ts';
import { isMadeInPage, isOwnUrl, urlName } from '../runtime/urls.ts';
import { observeTrees } from './nodes.ts';
import { installWindowMessages } from './window-messages.ts';

type Frame = HTMLIFrameElement | HTMLFrameElement;

const FRAMES = 'iframe,frame';
/** The frames whose loading holds the task. */
const loading = new Map<Frame, { id: string; release(): void }>();
const recordedDocuments = new WeakSet<Document>();
let frameCount = 0;

export function installFrames(): void {
  listen(document, 'load', ({ target }) => isFrame(target) && onLoad(target), true);
  if (!runtime.rules.recordsRealms) return;
  observeTrees(onChange, { childList: true, attributeFilter: ['src'] });
  Object.defineProperty(window, FRAME_HOOK, { value: join });
  installWindowMessages();
  if (!joined) return;
  listen(window, 'pagehide', () => {
    forgetFrameRequests();
    // A frame that goes in its own task cannot end that.
    inNextTurn(endTask);
  });
}

function isFrame(node: unknown): node is Frame {
  return node instanceof HTMLIFrameElement || node instanceof HTMLFrameElement;
}

function onChange(records: MutationRecord[]): void {
  for (const [frame, { release }] of loading) {
    if (frame.isConnected) continue;
    loading.delete(frame);
    release();
  }
  if (taskState() === 'none') return;
  const changed = new Set<unknown>();
  for (const { type, target, addedNodes } of records) {
    if (type === 'attributes') changed.add(target);
    for (const node of addedNodes) {
      if (!(node instanceof Element)) continue;
      changed.add(node);
      if (node.firstElementChild)
        for (const frame of node.querySelectorAll(FRAMES)) changed.add(frame);
    }
  }
  for (const node of changed) {
    // The parser's records come in batches of any size, so it may tell of one frame twice.
    const isKnown = isFrame(node) && loading.has(node) && document.readyState === 'loading';
    if (isFrame(node) && !isKnown) awaitLoad(node);
  }
}

function awaitLoad(frame: Frame): void {
  const url = frame.getAttribute('src');
  if (!url || !frame.isConnected || frame.hasAttribute('srcdoc')) return;
  if (!isOwnUrl(url) || isMadeInPage(url)) return;
  // One that is out of sight would never load.
  if (frame.getAttribute('loading')) frame.setAttribute('loading', 'eager');
  const earlier = loading.get(frame);
  const release = earlier?.release ?? hold(`the frame ${urlName(url)}`);
  loading.set(frame, { id: `${here.realm.id}f${++frameCount}`, release });
  // An answer with no content fires no event.
  realTimeout(release, LONGEST_HOLD_MS);
}

function join(global: Window): FrameJoin | undefined {
  const frame = global.frameElement;
  const id = isFrame(frame) ? loading.get(frame)?.id : undefined;
  if (!id || recordedDocuments.has(global.document) || taskState() !== 'held') return undefined;
  // On a deployed site only a frame with retick's script asks, and in a replay every frame does.
  const [wasRecorded] = channelFor('load', `frame ${id}`, [false]).read(() => [true]) ?? [];
  if (!wasRecorded) return undefined;
  recordedDocuments.add(global.document);
  return { id, shared };
}

function onLoad(frame: Frame): void {
  loading.get(frame)?.release();
  loading.delete(frame);
  if (runtime.session.live) withoutRecording(() => warnIfUnrecorded(frame));
}

function warnIfUnrecorded(frame: Frame): void {
  const { contentDocument: page } = frame;
  const isEmpty = page?.URL.startsWith('about:') && page.scripts.length === 0;
  if (page && (isEmpty || recordedDocuments.has(page))) return;
  const where = frame.hasAttribute('srcdoc') ? 'in srcdoc' : urlName(page?.URL ?? frame.src);
  warn(FRAME, where, `The frame ${where} is not recorded; only its messages to this page are.`);
}
