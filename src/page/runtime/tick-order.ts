import { asRecorded } from '../../format/values.ts';
import { realNow } from './natives.ts';
import { redactEntry } from './redact.ts';
import { STORED_MESSAGE, STORED_TURN, type Task } from './schema.ts';
import type { Receipt, RecordedTick, Traffic } from './streams.ts';

/** One end of a channel, with the messages that it has sent in the ticks that are written. */
type End = { peer?: End; sent: number; carried: Map<number, (End | undefined)[]> };
type Waiting = { tick: RecordedTick; since: number; applied: number };

type OrderListeners = {
  write(tick: RecordedTick): void;
  /** A tick has gone without its sender's, which is long overdue. */
  onOverdue(tick: RecordedTick): void;
};

const OVERDUE_MS = 500;

/** Holds back each tick until the ticks that sent its messages have been written. */
export class TickOrder {
  private readonly listeners: OrderListeners;
  private readonly queues = new Map<string, Waiting[]>();
  private readonly ends = new Map<string, End>();
  /** Workers whose ticks can no longer be replayed. */
  private readonly dropped = new Set<string>();

  constructor(listeners: OrderListeners) {
    this.listeners = listeners;
  }

  /** How many of the page's own ticks are held back. */
  get waitingTicks(): number {
    return this.queues.get('')?.length ?? 0;
  }

  add(tick: RecordedTick): void {
    if (this.dropped.has(tick.stream)) return;
    const queue = this.queues.get(tick.stream) ?? [];
    queue.push({ tick, since: realNow(), applied: 0 });
    this.queues.set(tick.stream, queue);
    this.writeReady();
  }

  /**
   * A worker may be ended in the middle of a task, or never finish one. The page's ticks that have
   * waited for it this long are written with their messages stored.
   */
  giveUpAfter(patienceMs: number): void {
    for (let head = this.queues.get('')?.[0]; head; head = this.queues.get('')?.[0]) {
      const waited = realNow() - head.since;
      if (waited < patienceMs) return;
      store(head.tick, head.tick.traffic[head.applied++] as Receipt, head.tick.traffic);
      if (waited > OVERDUE_MS) this.listeners.onOverdue(head.tick);
      this.writeReady();
    }
  }

  /** Forgets each worker that has waited this long for another. Returns whether there was one. */
  dropAfter(patienceMs: number): boolean {
    const before = this.dropped.size;
    for (const [stream, [{ since }]] of this.queues) {
      if (stream === '' || realNow() - since < patienceMs) continue;
      this.dropped.add(stream);
      this.queues.delete(stream);
    }
    return this.dropped.size > before;
  }

  /** The oldest first, so that the file keeps close to the order in time. */
  private writeReady(): void {
    for (;;) {
      const heads = Array.from(this.queues.values(), ([head]) => head);
      const next = heads.sort((a, b) => a.since - b.since).find((head) => this.isReady(head));
      if (!next) return;
      const { stream } = next.tick;
      const queue = this.queues.get(stream);
      queue?.shift();
      if (queue?.length === 0) this.queues.delete(stream);
      for (const traffic of next.tick.traffic.slice(next.applied)) this.apply(traffic);
      this.listeners.write(next.tick);
    }
  }

  /** A tick ends with the first task that sends, so all that it receives comes first. */
  private isReady(waiting: Waiting): boolean {
    const { stream, traffic } = waiting.tick;
    if (stream && !this.ends.has(stream)) return false;
    for (; ; waiting.applied++) {
      const next = traffic[waiting.applied];
      if (next?.type !== 'receive') return true;
      if ((this.ends.get(next.end)?.peer?.sent ?? 0) < next.turn) return false;
      this.apply(next);
    }
  }

  private apply(traffic: Traffic): void {
    const { ends } = this;
    if (traffic.type === 'pair') {
      const pair = traffic.ends.map(([, sent]): End => ({ sent, carried: new Map() }));
      for (const [i, [name]] of traffic.ends.entries()) {
        ends.set(name, Object.assign(pair[i], { peer: pair[1 - i] }));
      }
      return;
    }
    const end = ends.get(traffic.end);
    if (!end) return;
    if (traffic.type === 'send') {
      end.sent++;
      if (traffic.ports.length > 0)
        end.carried.set(
          end.sent,
          traffic.ports.map((name) => ends.get(name)),
        );
      for (const name of traffic.ports) ends.delete(name);
      return;
    }
    // A port has another name in the realm that receives it.
    for (const [i, port] of (end.peer?.carried.get(traffic.turn) ?? []).entries()) {
      if (port) ends.set(traffic.ports[i], port);
    }
    end.peer?.carried.delete(traffic.turn);
  }
}

function store({ entries }: RecordedTick, { index = 0, copy }: Receipt, traffic: Traffic[]): void {
  if (!copy) return;
  try {
    const stored = redactEntry({ ...STORED_MESSAGE, value: [0, asRecorded(copy.data)] });
    (entries[index].value as Task).turn = STORED_TURN;
    entries.splice(index + 1, 0, stored);
    for (const later of traffic) {
      if (later.type === 'receive' && later.index && later.index > index) later.index++;
    }
  } catch {
    // It cannot be stored either, so a replay will say that it never came.
  }
}
