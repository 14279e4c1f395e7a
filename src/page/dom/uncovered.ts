// What cannot be made exact is named while recording.

import { listen } from '../runtime/natives.ts';
import { patchConstructor, patchMethod } from '../runtime/patch.ts';
import { runtime, warn } from '../runtime/runtime.ts';
import { FRAME, OFFSCREEN, WORKER } from '../runtime/schema.ts';
import { withoutRecording } from '../runtime/tasks.ts';
import { urlName } from '../runtime/urls.ts';

export function installUncovered(): void {
  for (const name of ['Worker', 'SharedWorker']) {
    patchConstructor(name, (args, native) => {
      const where = urlName(args[0]);
      warn(
        WORKER,
        where,
        `Code in the worker (${where}) is not recorded or checked; only its messages are.`,
      );
      return native(...args);
    });
  }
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
  patchMethod(
    HTMLCanvasElement.prototype,
    'transferControlToOffscreen',
    (_canvas, _args, native) => {
      warn(OFFSCREEN, '', 'What a worker draws on a canvas is not checked.');
      return native();
    },
  );
  if (!runtime.session.live) return;
  listen(document, 'load', ({ target }) => withoutRecording(() => noteFrame(target)), true);
  listen(
    document,
    'beforeinput',
    ({ target }) => withoutRecording(() => noteEditing(target)),
    true,
  );
}

function noteFrame(target: unknown): void {
  if (!(target instanceof HTMLIFrameElement) || !target.getAttribute('src')) return;
  const where = urlName(target.src);
  warn(FRAME, where, `The frame ${where} is not recorded; only its messages to this page are.`);
}

function noteEditing(target: unknown): void {
  if (!(target instanceof HTMLElement) || !target.isContentEditable) return;
  warn('editable', '', 'Text typed into a contenteditable element is not recorded.');
}
