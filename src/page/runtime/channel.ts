import { factName } from '../../journal/facts.ts';
import { runtime, type Wire } from './runtime.ts';
import { activity, frameId, inGame } from './tasks.ts';

/** The object that is asked, or a question too varied to be a name. */
export type Owner = object | string;

const MAX_TEXT_OWNERS = 10_000;
const channels = new Map<string, Channel>();

/**
 * The reads of one property or method. An answer is stored only if it differs from the prediction:
 * the last answer for the same owner or, failing that, the last answer of all.
 */
export class Channel {
  private readonly kind: string;
  private readonly name: string;
  private readonly byObject = new WeakMap<object, Wire>();
  private readonly byText = new Map<string, Wire>();
  private readonly first: Wire | undefined;
  private last: Wire | undefined;
  private taskNumber = -1;
  private reads = 0;

  constructor(kind: string, name: string, first?: Wire) {
    this.kind = kind;
    this.name = factName(name);
    this.first = first;
    this.last = first;
  }

  /** A replay that asks what the recording never did gets undefined. */
  read(ask: () => Wire, owner?: Owner): Wire | undefined {
    if (runtime.watching) return this.peek(owner);
    // Someone else may use an object that the game has kept, such as its `localStorage`.
    if (!inGame()) return runtime.session.live ? ask() : this.peek(owner);
    if (this.taskNumber !== activity.taskNumber) this.reads = 0;
    this.taskNumber = activity.taskNumber;
    const { kind, name, first } = this;
    const isOwned = owner !== undefined;
    const question = { kind, name, index: this.reads++, frame: frameId, isOwned, first };
    const answer = runtime.session.answer(question, this.peek(owner) ?? this.last, ask);
    if (answer) this.predict(answer, owner);
    return answer;
  }

  predict(answer: Wire, owner?: Owner): void {
    this.last = answer;
    if (typeof owner === 'object') this.byObject.set(owner, answer);
    else if (owner !== undefined) {
      if (this.byText.size >= MAX_TEXT_OWNERS) this.byText.clear();
      this.byText.set(owner, answer);
    }
  }

  private peek(owner?: Owner): Wire | undefined {
    if (owner === undefined) return this.last;
    return typeof owner === 'object' ? this.byObject.get(owner) : this.byText.get(owner);
  }
}

/** `first` is the prediction for the first read. */
export function channelFor(kind: string, name: string, first?: Wire): Channel {
  const key = `${kind} ${name}`;
  let channel = channels.get(key);
  if (!channel) {
    channel = new Channel(kind, name, first);
    channels.set(key, channel);
  }
  return channel;
}
