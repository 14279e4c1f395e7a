import { natively } from './deterministic-globals.ts';

/** How long work may hold the thread before it lets input and drawing through. */
export const SLICE_MS = 25;

/** The real clock, also while a game's loader has the globals. */
export function realNow(): number {
  return natively(() => performance.now());
}

/** A turn of the event loop. A timer would be slowed to one a second in a hidden tab. */
export function nextTurn(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(0);
  });
}
