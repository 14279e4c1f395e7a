// Messages between a page and its recorded frames. The file holds a hash of each, by which a replay
// finds its own.
import { type Inbox, inboxes } from '../apis/inbox.ts';
import { channelFor } from '../runtime/channel.ts';
import { digestMessage } from '../runtime/message-hash.ts';
import { listen, realOrigin } from '../runtime/natives.ts';
import { patchMethod } from '../runtime/patch.ts';
import { runtime } from '../runtime/runtime.ts';
import type { Task } from '../runtime/schema.ts';
import type { Load, Timing } from '../runtime/tasks.ts';
import { isOwnUrl } from '../runtime/urls.ts';
import { isData } from '../runtime/wire.ts';

/** Messages that no task takes are forgotten, beyond this many. */
const MAX_WAITING = 1000;

export function installWindowMessages(): void {
  const inbox = new WindowInbox();
  inboxes.set(window, inbox);
  if (runtime.session.live) return;
  listen(window, 'message', inbox.hear, true);
  // Only in a replay: the browser takes the caller of this for the sender.
  patchMethod(window, 'postMessage', (_self, [data, target, transfer], native) => {
    const options = typeof target === 'object' ? target : { targetOrigin: target, transfer };
    const { targetOrigin = '/' } = options ?? {};
    if (targetOrigin !== '*' && !isOwnUrl(targetOrigin)) return;
    const turn = turnOf(data);
    native(data, {
      targetOrigin: runtime.embedded ? '*' : realOrigin,
      transfer: options?.transfer,
    });
    inbox.expect(turn);
  });
}

function turnOf(data: unknown): number {
  return digestMessage(data)[0] >>> 8;
}

class WindowInbox implements Inbox {
  private readonly waiting: { turn: number; event?: MessageEvent }[] = [];
  private readonly identities = new WeakMap<Event, Timing | undefined>();
  private last: MessageEvent | undefined;
  private onArrival: (() => void) | undefined;

  identify(event: Event): Timing | undefined {
    if (!(event instanceof MessageEvent) || !event.isTrusted) return undefined;
    if (!runtime.session.live) return event.source === window ? {} : undefined;
    // Once, since a listener may change the data.
    if (!this.identities.has(event)) this.identities.set(event, identityOf(event));
    return this.identities.get(event);
  }

  onReceived(event: MessageEvent): void {
    this.isSameAgain(event);
    this.last = event;
  }

  awaits({ turn }: Task): Load | undefined {
    const sent = this.waiting.find((each) => each.turn === turn);
    if (!sent || sent.event) return undefined;
    const done = new Promise<void>((resolve) => {
      this.onArrival = () => sent.event && resolve();
    });
    return { name: "a frame's message", done };
  }

  take({ turn, sender }: Task): MessageEvent | undefined {
    if (this.isSameAgain()) return this.last;
    const index = this.waiting.findIndex((each) => each.turn === turn);
    this.last = index < 0 ? undefined : this.waiting.splice(index, 1)[0].event;
    const value = runtime.realms.find(({ realm }) => realm.id === sender)?.global ?? null;
    return this.last && Object.defineProperty(this.last, 'source', { value });
  }

  expect(turn: number): void {
    if (this.waiting.push({ turn }) > MAX_WAITING) this.waiting.shift();
  }

  readonly hear = (event: MessageEvent): void => {
    if (event.source !== window) return;
    const turn = turnOf(event.data);
    const sent = this.waiting.find((each) => each.turn === turn && !each.event);
    if (sent) sent.event = event;
    this.onArrival?.();
  };

  /** Each listener of a message has a task of its own. */
  private isSameAgain(event?: MessageEvent): boolean {
    return (
      channelFor('input', 'derived.again', [false]).read(() => [event === this.last])?.[0] === true
    );
  }
}

function identityOf({ source, data, ports }: MessageEvent): Timing | undefined {
  const sender = runtime.realms.find(({ global }) => Object.is(global, source))?.realm.id;
  // What an extension sends seems to come from the window itself, so such messages are stored.
  const isStored = source === window && ports.length === 0 && isData(data);
  return sender === undefined || isStored ? undefined : { turn: turnOf(data), sender };
}
