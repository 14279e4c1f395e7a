// Threads that share memory see each other's writes at moments that nobody can record.
import { patchConstructor } from '../runtime/patch.ts';
import { here, warn } from '../runtime/runtime.ts';
import { SHARED_MEMORY } from '../runtime/schema.ts';

let hasWorker = false;

export const sharing = {
  /** Once this is set, new workers run unrecorded: they may wait for each other within a task. */
  hasMemory: false,
  noteWorker(): void {
    hasWorker = true;
    report();
  },
};

export function installSharedMemory(): void {
  hasWorker = here.realm.isWorker === true;
  // Libraries make a tiny one to see whether they can, and without isolation none can be sent.
  patchConstructor('SharedArrayBuffer', (args, native) => made(native(...args), args[0] > 1));
  patchConstructor(
    'Memory',
    (args, native) =>
      made(native(...args), args[0].shared && args[0].maximum > 1 && crossOriginIsolated),
    WebAssembly,
  );
}

function made(memory: object, isShared: boolean): object {
  if (!isShared) return memory;
  sharing.hasMemory = true;
  report();
  return memory;
}

function report(): void {
  if (!hasWorker || !sharing.hasMemory) return;
  warn(
    SHARED_MEMORY,
    '',
    'The page shares memory between threads. What they write to it is not recorded, so a replay ' +
      'may differ. Use a build without threads.',
  );
}
