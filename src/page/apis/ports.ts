// The channels between recorded realms: a Worker with its global scope, and each port that has
// travelled through such a channel.

import { typeName } from '../../format/text.ts';
import { channelFor } from '../runtime/channel.ts';
import { digestMessage, sentMessages } from '../runtime/message-hash.ts';
import { listen } from '../runtime/natives.ts';
import { type Anything, patchConstructor, patchMethods } from '../runtime/patch.ts';
import { here, runtime } from '../runtime/runtime.ts';
import { STORED_MESSAGE, STORED_TURN, type Task } from '../runtime/schema.ts';
import { inGame, type Load, type Timing } from '../runtime/tasks.ts';
import { type Inbox, inboxes } from './inbox.ts';
import { setSubject } from './subjects.ts';

const ends = new WeakMap<object, ChannelEnd>();
let endCount = 0;
let linkCount = 0;

/** Numbers the messages that come to one end of a channel. */
export class ChannelEnd implements Inbox {
  readonly name: string;
  sent = 0;
  /** The other port of a MessageChannel that has not left this realm. */
  peer: ChannelEnd | undefined;
  private readonly target: EventTarget;
  private readonly turns = new WeakMap<Event, number>();
  private readonly arrived = new Map<number, MessageEvent>();
  private received = 0;
  private onArrival: (() => void) | undefined;

  constructor(target: EventTarget, name = `${here.realm.id}/${++endCount}`) {
    this.target = target;
    this.name = name;
    ends.set(target, this);
    listen(target, 'message', this.hear, true);
  }

  get isLinked(): boolean {
    return inboxes.has(this.target);
  }

  /** From now on its messages are derived, as the other end is known to be recorded. */
  link(): this {
    inboxes.set(this.target, this);
    // An edit may add a channel, which would change the name.
    if (this.target !== globalThis) setSubject(this.target, `linked end ${++linkCount}`);
    return this;
  }

  identify(event: Event): Timing | undefined {
    const turn = this.turns.get(event);
    return turn === undefined ? undefined : { turn };
  }

  onReceived({ data, ports }: MessageEvent, { turn = 0 }: Task): void {
    const names = ports.map((port) => ends.get(port)?.name ?? '');
    const copy = here.realm.isWorker ? undefined : copyOf(data);
    runtime.session.noteTraffic({ type: 'receive', end: this.name, turn, ports: names, copy });
  }

  awaits({ turn = 0 }: Task): Load | undefined {
    if (this.received >= turn) return undefined;
    const done = new Promise<void>((resolve) => {
      this.onArrival = () => this.received >= turn && resolve();
    });
    return { name: `message ${turn} from ${typeName(this.target)}`, done };
  }

  take({ turn = 0 }: Task): MessageEvent | undefined {
    if (turn === STORED_TURN) {
      const [data] = channelFor(STORED_MESSAGE.kind, STORED_MESSAGE.name).read(() => []) ?? [];
      return new MessageEvent('message', { data });
    }
    for (const earlier of this.arrived.keys()) {
      if (earlier >= turn) break;
      this.arrived.delete(earlier);
    }
    return this.arrived.get(turn);
  }

  readonly hear = (event: MessageEvent): void => {
    if (!event.isTrusted || this.turns.has(event)) return;
    this.received++;
    if (!this.isLinked) return;
    this.turns.set(event, this.received);
    for (const port of event.ports) new ChannelEnd(port).link();
    if (!runtime.session.live) this.arrived.set(this.received, event);
    this.onArrival?.();
  };
}

function copyOf(data: unknown): { data: unknown } | undefined {
  try {
    return { data: structuredClone(data) };
  } catch {
    return undefined;
  }
}

export function installPorts(): void {
  patchConstructor('MessageChannel', (args, native) => {
    const channel: MessageChannel = native(...args);
    const [first, second] = [new ChannelEnd(channel.port1), new ChannelEnd(channel.port2)];
    first.peer = second;
    second.peer = first;
    return channel;
  });
  const inWorker = here.realm.isWorker ? 'window' : '';
  patchMethods({ [`Worker MessagePort ${inWorker}`]: 'postMessage' }, send, inGame);
}

/** The objects that a call of `postMessage` hands over, given its options. */
export function transfersIn(options: Anything): object[] {
  const list = Array.isArray(options) ? options : options?.transfer;
  return Array.isArray(list) ? list : [];
}

function send(target: object, args: Anything[], native: Anything): void {
  const end = ends.get(target);
  // What a page sends shows in what its workers and frames do with it.
  const digest = end && here.realm.id ? digestMessage(args[0]) : undefined;
  native(...args);
  if (digest) sentMessages.add(digest);
  if (!end) return;
  if (end.isLinked) {
    const ports = transfersIn(args[1]).filter((each) => typeName(each) === 'MessagePort');
    runtime.session.noteTraffic({ type: 'send', end: end.name, ports: ports.map(linkPort) });
  }
  end.sent++;
}

/** Returns the name of a port that is leaving for a recorded realm. */
function linkPort(port: object): string {
  const end = ends.get(port);
  if (end?.peer && !end.isLinked) {
    const pair = [end.link(), end.peer.link()];
    runtime.session.noteTraffic({ type: 'pair', ends: pair.map(({ name, sent }) => [name, sent]) });
  }
  return end?.name ?? '';
}
