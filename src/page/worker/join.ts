// A worker's side of a recording or a replay. The page holds the file, and the worker one stream.

import { defined } from '../../format/assert.ts';
import { serializeError } from '../../format/error-data.ts';
import { messageOf } from '../../format/errors.ts';
import { WORKER_MARK } from '../apis/workers.ts';
import { StreamRerunner } from '../rerun/stream-rerunner.ts';
import { followClock, stampOf } from '../runtime/clock.ts';
import { embedSite } from '../runtime/exported-files.ts';
import { inspect } from '../runtime/inspect-tick.ts';
import { listen, realPost, realTimeout, receive } from '../runtime/natives.ts';
import { runtime } from '../runtime/runtime.ts';
import { begin } from '../runtime/start.ts';
import { FLUSH_MS, StreamRecorder } from '../runtime/stream-recorder.ts';
import { StreamReplayer } from '../runtime/stream-replayer.ts';
import type { FromWorker, ReplayNote, ToWorker, WorkerSetup } from '../runtime/streams.ts';
import { withoutRecording } from '../runtime/tasks.ts';
import { workerRealm } from './worker-realm.ts';

type Tell = (message: FromWorker) => void;

/** Does nothing in a worker that retick did not start. */
export function joinAsWorker(): void {
  if (!String(Reflect.get(globalThis, 'name')).startsWith(WORKER_MARK)) return;
  const close = globalThis.close.bind(globalThis);
  const onSetup = ({ data: setup }: MessageEvent<WorkerSetup>): void => {
    runtime.served = setup.served;
    runtime.embedded = setup.exported && embedSite(setup.exported);
    const tell: Tell = (message) =>
      realPost(setup.port, message, 'port' in message ? [message.port] : []);
    ({ record, replay, rerun })[setup.mode](setup, tell, close);
  };
  listen(globalThis, 'message', onSetup, { once: true });
}

function record(setup: WorkerSetup, tell: Tell, close: () => void): void {
  const { id, start, port } = setup;
  followClock(setup.clockStart);
  const recorder: StreamRecorder = new StreamRecorder(id, start, {
    onTick: (tick) => tell({ type: 'tick', tick }),
    onWarning: (message) => tell({ type: 'warning', message }),
    onCrash(error) {
      recorder.endTick(true);
      tell({ type: 'crash', error: serializeError(error) });
    },
    onWorker: tell,
  });
  const onClose = (): void =>
    recorder.whenIdle(() => {
      recorder.endTick(true);
      tell({ type: 'ended', id });
      close();
    });
  const flush = (): void => {
    recorder.flush();
    if (!recorder.stopped) realTimeout(flush, FLUSH_MS);
  };
  flush();
  receive(port, () => (recorder.stopped = true));
  begin(workerRealm(setup, onClose), stampOf());
}

function replay(setup: WorkerSetup, tell: Tell, close: () => void): void {
  const { id, start, port } = setup;
  const onNote = (note: ReplayNote): void =>
    tell({
      type: 'note',
      note: 'error' in note ? { ...note, error: serializeError(note.error) } : note,
    });
  const realm = workerRealm(setup, () => tell({ type: 'ended', id }));
  const replayer = new StreamReplayer(realm, start, { onNote, onWorker: tell });
  receive<ToWorker>(port, async (message) => {
    if (message.type !== 'play') return close();
    runtime.painting = message.painting;
    const seen = message.inspect && inspect(replayer.checker, undefined);
    const played = await replayer
      .play(message)
      .catch((error) => onNote({ type: 'error', message: messageOf(error) }));
    tell({
      type: 'played',
      played: played ? { ...played, inspection: seen && withoutRecording(seen) } : undefined,
    });
  });
}

function rerun(setup: WorkerSetup, tell: Tell, close: () => void): void {
  const { id, start, port } = setup;
  const realm = workerRealm(setup, () => tell({ type: 'ended', id }));
  let rerunner: StreamRerunner | undefined;
  receive<ToWorker>(port, async (message) => {
    if (message.type !== 'rerun') return close();
    runtime.painting = message.painting;
    rerunner ??= new StreamRerunner(
      realm,
      start,
      defined(message.script, 'the first message has it'),
      tell,
    );
    tell({ type: 'played', played: await rerunner.play(message.tick) });
  });
}
