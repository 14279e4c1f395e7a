// The table-driven ways to journal a property or a method.
import { channelFor, type Owner } from './channel.ts';
import {
  type Anything,
  eachMember,
  patchGetter,
  patchMethod,
  patchMethods,
  type Table,
} from './patch.ts';
import { observe, realOf } from './recording-proxy.ts';
import { runtime } from './runtime.ts';

export function journalValue(
  kind: string,
  name: string,
  ask: () => unknown,
  owner?: Owner,
): Anything {
  return observe(channelFor(kind, name), { kind, name }, ask, owner);
}

export function journalGetters(kind: string, table: Table): void {
  eachMember(table, (holder, name) => {
    const channel = channelFor(kind, name);
    patchGetter(holder, name, (self, native) => observe(channel, { kind, name }, native, self));
  });
}

/** Methods that a replay does not call at all. */
export function journalCalls(kind: string, table: Table): void {
  eachMember(table, (holder, name) => {
    const channel = channelFor(kind, name, [undefined]);
    patchMethod(holder, name, (self, args, native) =>
      observe(channel, { kind, name }, () => native(...args.map(realOf)), self),
    );
  });
}

/** Questions with lasting answers. Each is filed under its arguments, so their order is free. */
export function journalQuestions(kind: string, table: Table): void {
  patchMethods(table, (_self, args, native, key) => {
    const plain = args.filter((arg) => typeof arg !== 'object');
    return journalAnswer(kind, `${key}(${plain.map(String).join()})`, () => native(...args));
  });
}

/** If the recording was never asked this, this browser's answer is better than none. */
export function journalAnswer(kind: string, name: string, ask: () => unknown): Anything {
  const answer = journalValue(kind, name, ask);
  return answer === undefined && !runtime.session.live && !runtime.watching ? ask() : answer;
}

/** Methods whose only effect is on the real world, which a replay leaves alone. */
export function skipInReplay(table: Table): void {
  if (!runtime.session.live) patchMethods(table, () => {});
}
