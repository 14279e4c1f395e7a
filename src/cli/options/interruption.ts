import { STOP_SIGNALS } from '../../node/files/stop-signals.ts';

/** `npm start` and `npx` pass on a Ctrl+C that the terminal has sent here too. */
const REPEAT_MS = 500;

/** Aborted by the first signal to stop. A later one ends the process as usual. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const signal of STOP_SIGNALS) {
    process.on(signal, function interrupt() {
      controller.abort();
      setTimeout(() => process.off(signal, interrupt), REPEAT_MS).unref();
    });
  }
  return controller.signal;
}
