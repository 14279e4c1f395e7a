import { messageOf } from '../format/errors.ts';
import { diagnoseOnServer } from '../upload/client.ts';
import { button, element, setText } from './dom.ts';

/** A dialog with a heading and a button that closes it. */
export function titledDialog(title: string, ...contents: HTMLElement[]): HTMLDialogElement {
  const close = button('Close', { icon: 'close' }, () => dialog.close());
  const dialog = element(
    'dialog',
    { 'aria-label': title },
    element('h2', {}, title, close),
    ...contents,
  );
  return dialog;
}

/** Shows one that is gone once it is closed. The signal tells of that. */
export function showDialog(title: string, ...contents: HTMLElement[]): AbortSignal {
  const closing = new AbortController();
  const dialog = titledDialog(title, ...contents);
  dialog.addEventListener('close', () => {
    closing.abort();
    dialog.remove();
  });
  document.body.append(dialog);
  dialog.showModal();
  return closing.signal;
}

/** Has the command diagnose a recording, and shows its report. */
export async function showDiagnosis(bytes: Uint8Array): Promise<void> {
  const report = element(
    'pre',
    { class: 'report' },
    'Replaying it in several ways. This can take a while…',
  );
  const signal = showDialog('Diagnosis', report);
  setText(report, await diagnoseOnServer(bytes, signal).catch(messageOf));
}
