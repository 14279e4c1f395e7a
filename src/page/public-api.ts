import type { PageRecording } from './index.ts';
import type { PageRecorder } from './runtime/recorder.ts';
import { redactors } from './runtime/redact.ts';
import { inUnrecordedTurn } from './runtime/tasks.ts';

type ErrorHandler = Parameters<PageRecording['onError']>[0];

const errorHandlers: ErrorHandler[] = [];
let handedOver = false;

/** A replay has no recorder. What waits for a file then waits for ever, and so sends nothing. */
export function publish(recorder: PageRecorder | undefined): void {
  const file = (last: boolean): Promise<Uint8Array<ArrayBuffer>> =>
    new Promise((resolve) => {
      recorder?.whenIdle(() => {
        if (last) recorder.stop();
        const bytes = recorder.bytes();
        inUnrecordedTurn(() => resolve(bytes));
      });
    });
  const recording: PageRecording = {
    replaying: !recorder,
    bytes: () => file(false),
    stop: () => file(true),
    onError: (handler) => void errorHandlers.push(handler),
    redact: (hook) => void redactors.push(hook),
  };
  Object.defineProperty(window, 'retick', { value: recording, configurable: true, writable: true });
}

export function handOver(recorder: PageRecorder, error: unknown): void {
  if (handedOver || errorHandlers.length === 0) return;
  handedOver = true;
  const bytes = recorder.bytes();
  for (const handler of errorHandlers) inUnrecordedTurn(() => handler(bytes, error));
}
