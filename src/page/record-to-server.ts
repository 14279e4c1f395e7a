import { messageOf } from '../format/errors.ts';
import { encodeValue } from '../format/values.ts';
import { publish } from './public-api.ts';
import { listen, RealWebSocket, realTimeout } from './runtime/natives.ts';
import { PageRecorder } from './runtime/recorder.ts';
import { OWN_PATH } from './runtime/schema.ts';
import type { RecordSetup, UplinkMessage } from './setup.ts';

/** A browser that is killed loses no more than this. */
const FLUSH_MS = 100;

/** Records the page, and sends the file to retick's server piece by piece. */
export function recordToServer({ entryPath, ...options }: RecordSetup): void {
  const socket = new RealWebSocket(`ws://${location.host}${OWN_PATH}uplink`);
  const unsent: Uint8Array<ArrayBuffer>[] = [];
  let recorder: PageRecorder | undefined;
  const send = (message?: UplinkMessage): void => {
    if (message) unsent.push(encodeValue(message).slice());
    if (socket.readyState === socket.OPEN) for (const bytes of unsent.splice(0)) socket.send(bytes);
  };
  const stop = (): void =>
    recorder?.whenIdle(() => {
      recorder?.stop();
      socket.close();
    });
  listen(socket, 'open', () => send());
  listen(socket, 'message', stop);
  listen(socket, 'close', stop);
  listen(window, 'pagehide', stop);
  const isEntry = location.pathname.replace(/\/$/, '/index.html') === entryPath;
  recorder = new PageRecorder({
    ...options,
    path: isEntry ? undefined : location.pathname,
    onPiece: (piece) => send({ piece, result: recorder?.checker.watched }),
    onWarning: (warning) => send({ warning }),
    onCrash: (error) => send({ warning: `The page threw: ${messageOf(error)}` }),
  });
  publish(recorder);
  const flush = (): void => {
    recorder.flush();
    if (recorder.stopped) socket.close();
    else realTimeout(flush, FLUSH_MS);
  };
  realTimeout(flush, FLUSH_MS);
}
