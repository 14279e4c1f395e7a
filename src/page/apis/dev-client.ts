import { channelFor } from '../runtime/channel.ts';
import { listen } from '../runtime/natives.ts';
import type { Anything } from '../runtime/patch.ts';
import { words } from '../runtime/patch.ts';
import { runtime } from '../runtime/runtime.ts';
import { DEV_CLIENT, DEV_CLIENT_HOOK } from '../runtime/schema.ts';
import { pauseRecording, withoutRecording } from '../runtime/tasks.ts';
import { perThread } from '../runtime/thread.ts';

// A dev server's client runs in the game's page, and nothing that it does is recorded.

const GLOBALS =
  'WebSocket SharedWorker fetch setTimeout clearTimeout setInterval clearInterval Math Date';

export const devClient = perThread('devClient', () => ({
  hasServer: true,
  /** Called before the client replaces any of the game's code. */
  onHotUpdate: undefined as (() => void) | undefined,
}));

export function installDevClient(): void {
  if (runtime.rules.storesWholeEvents)
    Object.defineProperty(globalThis, DEV_CLIENT_HOOK, { value: globalsForClient });
}

/** Undefined for a recording that took the client for part of the game. */
function globalsForClient(): object | undefined {
  const [isAside] = channelFor(DEV_CLIENT.kind, DEV_CLIENT.name, [false]).read(() => [true]) ?? [];
  if (!isAside) return undefined;
  const globals = Object.fromEntries(
    words(GLOBALS).map((name) => [name, unrecorded(Reflect.get(globalThis, name))]),
  );
  const evaluated = pauseRecording();
  // In case the client throws.
  queueMicrotask(evaluated);

  const WebSocket = new Proxy(globals.WebSocket, {
    construct: (Native, args) => connect(Native, args),
  });
  return { ...globals, WebSocket, evaluated };
}

function unrecorded(native: Anything): Anything {
  return (
    native &&
    new Proxy(native, {
      apply: (target, _self, args) => withoutRecording(() => target(...args)),
      construct: (Target, args) => withoutRecording(() => new Target(...args)),
      get: (target, key) =>
        key === 'now' || key === 'random' ? unrecorded(target[key]) : target[key],
    })
  );
}

/** Only under a dev server is there one to connect to. */
function connect(Native: Anything, args: unknown[]): object {
  const socket =
    runtime.session.live && devClient.hasServer
      ? new Native(...args)
      : Object.assign(new EventTarget(), { readyState: 0, OPEN: 1, send() {}, close() {} });
  listen<MessageEvent>(socket, 'message', ({ data }) => {
    if (/^\{"type":"(update|prune)"/.test(data)) devClient.onHotUpdate?.();
  });
  socket.addEventListener = (type: string, listener: () => void, options?: boolean) =>
    listen(socket, type, listener, options);
  return socket;
}
