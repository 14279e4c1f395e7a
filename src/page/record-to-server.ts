import { serializeError } from '../format/error-data.ts';
import { UploadSocket } from '../upload/client.ts';
import { devClient } from './apis/dev-client.ts';
import { windowRealm, windowSize } from './dom/window-realm.ts';
import { Overlay } from './overlay.ts';
import { publish } from './public-api.ts';
import { listen, realTimeout } from './runtime/natives.ts';
import { PageRecorder } from './runtime/recorder.ts';
import { FLUSH_MS } from './runtime/stream-recorder.ts';
import { withoutRecording } from './runtime/tasks.ts';
import type { RecordSetup } from './setup.ts';

/** Records the page, and sends the file to retick's server piece by piece. */
export function recordToServer({ entryPath, devServer, ...options }: RecordSetup): void {
  let recorder: PageRecorder | undefined;
  let saved: Promise<void> | undefined;
  const stop = (): Promise<void> => {
    saved ??= new Promise((resolve) =>
      recorder?.whenIdle(() => {
        recorder?.stop();
        void upload
          .finish({ result: recorder?.watched })
          .then(() => resolve(withoutRecording(() => socket.close())));
      }),
    );
    return saved;
  };
  const end = (): void =>
    recorder?.whenCaughtUp(() => void stop().then(() => overlay?.showEnded(upload.failure)));
  // Before the recorder replaces WebSocket.
  const socket = new UploadSocket({ onStop: end, onFailure: end });
  const upload = socket.begin();
  const bytes = (): Promise<Uint8Array> =>
    new Promise((resolve) => recorder?.whenIdle(() => recorder && resolve(recorder.bytes())));
  const overlay = devServer && new Overlay({ ...devServer, upload, stop, bytes });
  devClient.hasServer = devServer !== undefined;
  devClient.onHotUpdate = () =>
    void stop().then(() => overlay?.showEnded('A hot update has ended the recording.'));
  listen(window, 'pagehide', stop);

  const { pathname } = location;
  const isEntry = pathname.replace(/\/$/, '/index.html') === entryPath;

  recorder = new PageRecorder(windowRealm(), windowSize(), {
    ...options,
    path: isEntry ? undefined : pathname,
    onPiece: (piece) => upload.add(piece, recorder?.watched),
    onWarning: (message) => socket.send({ type: 'warning', message }),
    onCrash(error, tick) {
      socket.send({ type: 'error', tick, error: serializeError(error) });
      overlay?.showCrash(error, tick);
    },
  });
  publish(recorder);
  const flush = (): void => {
    recorder.flush();
    if (recorder.stopped) void stop();
    else realTimeout(flush, FLUSH_MS);
  };
  realTimeout(flush, FLUSH_MS);
}
