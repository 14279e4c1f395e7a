// Connections. What arrives is stored as the game reads it, what is sent never is, and a replay
// connects to nothing.

import { journalValue } from '../runtime/journaled.ts';
import { patchConstructor } from '../runtime/patch.ts';
import { recordingProxy, remember } from '../runtime/recording-proxy.ts';
import { runtime } from '../runtime/runtime.ts';
import { absoluteUrl, servedUrl, urlName } from '../runtime/urls.ts';
import { setSubject } from './subjects.ts';

const STATES = {
  WebSocket: ['CONNECTING', 'OPEN', 'CLOSING', 'CLOSED'],
  EventSource: ['CONNECTING', 'OPEN', 'CLOSED'],
  BroadcastChannel: [],
};

export function installSockets(): void {
  for (const [type, states] of Object.entries(STATES)) {
    patchConstructor(type, (args, native, { prototype }) => {
      const isUrl = type !== 'BroadcastChannel';
      const origin = { kind: 'network', name: isUrl ? urlName(args[0]) : `channel ${args[0]}` };
      let real: Partial<WebSocket> | undefined;
      journalValue('load', type, () => {
        real = isUrl ? native(servedUrl(args[0], false), ...args.slice(1)) : native(...args);
      });
      // The URL may hold a token, and the game gave it anyway.
      const own: PropertyDescriptorMap = { url: { value: absoluteUrl(args[0]) } };
      for (const [value, state] of states.entries()) own[state] = { value };
      if (type === 'WebSocket') {
        let binaryType = 'blob';
        own.binaryType = { get: () => binaryType, set: (value) => (binaryType = value) };
        if (real) real.binaryType = 'arraybuffer';
      }
      const socket = recordingProxy(type, real, origin, { prototype, own });
      setSubject(socket, origin.name);
      runtime.session.rerun?.lacksAnswerFrom(origin.name);
      return remember(type, real, socket);
    });
  }
}
