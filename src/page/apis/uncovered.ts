// What cannot be made exact is named while recording.
import { patchConstructor } from '../runtime/patch.ts';
import { runtime, warn } from '../runtime/runtime.ts';

export function installUncovered(): void {
  for (const name of ['WeakRef', 'FinalizationRegistry']) {
    patchConstructor(name, (args, native) => {
      warn(
        'garbage',
        name,
        `${name} shows when garbage is collected, which a replay cannot repeat.`,
      );
      return native(...args);
    });
  }
  for (const name of ['RTCPeerConnection', 'webkitRTCPeerConnection', 'WebTransport']) {
    patchConstructor(name, (args, native) => {
      warn('peer', name, `${name} is not recorded, and a replay does not connect.`);
      if (runtime.session.live) return native(...args);
      throw new DOMException('A replay does not connect.', 'NotAllowedError');
    });
  }
}
