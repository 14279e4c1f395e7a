import { printable } from '../../format/text.ts';
import { fieldsOfWhole } from '../runtime/event-fields.ts';
import { type Question, runtime } from '../runtime/runtime.ts';
import { isPersonsInput, taskEntry } from '../runtime/schema.ts';
import type { RerunNews } from '../runtime/streams.ts';
import { type Callback, findCallback, withoutRecording } from '../runtime/tasks.ts';
import type { RerunSession } from './rerun-session.ts';
import type { Occurrence, Step } from './steps.ts';

/** The listeners that have yet to get an event, and the event if this browser has one. */
export type Delivery = { listeners: Callback[]; count: number; event?: Event; lastTarget?: object };

/** Dispatches a recorded input event again, to find which of today's listeners it reaches. */
export class Dispatcher {
  private readonly session: RerunSession;
  private readonly onNews: (news: RerunNews) => void;
  private collected: Callback[] | undefined;

  constructor(session: RerunSession, onNews: (news: RerunNews) => void) {
    this.session = session;
    this.onNews = onNews;
  }

  /** Takes the place of calling a listener during a dispatch. False at any other time. */
  collect(callback: Callback, event: Event): boolean {
    return !event.isTrusted && Boolean(this.collected?.push(callback));
  }

  dispatch(step: Step, occurrence: Occurrence): Delivery {
    const { type, plans } = occurrence;
    const listeners: Callback[] = [];
    this.collected = listeners;
    const event = this.fire(occurrence);
    this.collected = undefined;
    if (typeof event === 'string') {
      if (plans.length > 0) this.noteUndelivered(step, type, event);
      return { listeners, count: 0 };
    }
    if (listeners.length === 0) this.session.keepUnheard(step);
    if (listeners.length === 0 && plans.length > 0 && isPersonsInput(taskEntry(plans[0].task))) {
      this.onNews({
        type: 'note',
        message: `Some ${printable(type, 40)} events reached a listener when recorded, and reach none now.`,
      });
    }
    return { listeners, count: listeners.length, event };
  }

  /** Gives the reason, if its target cannot take it. */
  private fire({ type, whole, target, plans, frame = '' }: Occurrence): Event | string {
    const { answers } = this.session;
    const { realm } = runtime.realms.find((each) => each.realm.id === frame) ?? {};
    const question = (key: string): Question => ({
      kind: 'input',
      name: `event.${key}`,
      index: 0,
      frame,
    });
    for (const [key, value] of fieldsOfWhole(type, whole ?? []))
      answers.predict(question(key), [value]);
    const field = (key: string): unknown => answers.latest(question(key), plans)?.[0];
    // A file of format version 1 names the target only where it is not what was listened to.
    const known = (): unknown =>
      target?.[0] === 'node' ? realm?.fromWire?.(target) : findCallback(plans[0].task)?.target;
    const event = withoutRecording(() =>
      realm?.dispatchAgain?.({
        type,
        whole,
        field,
        target: whole ? undefined : (known() as object),
      }),
    );
    return event ?? 'its frame is gone';
  }

  private noteUndelivered({ tick, at }: Step, type: string, obstacle: string): void {
    const message = `The ${printable(type, 40)} at ${(at / 10_000).toFixed(2)} s cannot be delivered: ${printable(obstacle)}.`;
    this.onNews({ type: 'change', change: { path: 'input', tick, expected: type, message } });
  }
}
