import { serializeError } from '../format/error-data.ts';
import { UploadSocket } from '../upload/client.ts';
import { windowRealm, windowSize } from './dom/window-realm.ts';
import { publish } from './public-api.ts';
import { listen, realTimeout } from './runtime/natives.ts';
import { PageRecorder } from './runtime/recorder.ts';
import { ENTRY_FOLDER } from './runtime/schema.ts';
import { FLUSH_MS } from './runtime/stream-recorder.ts';
import type { RecordSetup } from './setup.ts';

/** Records the page, and sends the file to retick's server piece by piece. */
export function recordToServer({ entryPath, ...options }: RecordSetup): void {
  let recorder: PageRecorder | undefined;
  const stop = (): void =>
    recorder?.whenIdle(() => {
      recorder?.stop();
      void upload.finish({ result: recorder?.watched });
      socket.close();
    });
  // Before the recorder replaces WebSocket.
  const socket = new UploadSocket({ onStop: stop, onFailure: stop });
  const upload = socket.begin();
  listen(window, 'pagehide', stop);

  const { pathname } = location;
  const isEntry = pathname.replace(/\/$/, '/index.html') === entryPath;
  const entryName = pathname === entryPath ? undefined : ENTRY_FOLDER;
  recorder = new PageRecorder(windowRealm(), windowSize(), {
    ...options,
    path: isEntry ? entryName : pathname,
    onPiece: (piece) => upload.add(piece, recorder?.watched),
    onWarning: (message) => socket.send({ type: 'warning', message }),
    onCrash: (error, tick) => socket.send({ type: 'error', tick, error: serializeError(error) }),
  });
  publish(recorder);
  const flush = (): void => {
    recorder.flush();
    if (recorder.stopped) stop();
    else realTimeout(flush, FLUSH_MS);
  };
  realTimeout(flush, FLUSH_MS);
}
