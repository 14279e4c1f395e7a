import { messageOf } from '../format/errors.ts';
import { printable } from '../format/text.ts';
import { postToServer } from '../upload/client.ts';
import { ROUTES } from '../upload/protocol.ts';
import { showDialog } from './dialog.ts';
import { download, element } from './dom.ts';
import { lastTickOf, tickAt } from './timeline-summary.ts';
import type { Transport } from './transport.ts';

const USUAL_MS = 5000;

/** Asks for a range and a format, and has the command make the video. */
export function showClipDialog(transport: Transport, name: string): void {
  const { replay, tick, selection } = transport;
  const end = tick > 0 ? tick : lastTickOf(replay);
  const [from, to] = selection ?? [tickAt(replay, replay.timeOf(end) - USUAL_MS), end];
  const number = (
    field: string,
    label: string,
    value: number,
    min: number,
    max: number,
  ): HTMLElement =>
    element(
      'label',
      {},
      label,
      element('input', { type: 'number', name: field, required: '', value, min, max }),
    );
  const formats = ['mp4', 'webm', 'gif'].map((format) => element('option', {}, format));
  const status = element(
    'p',
    { role: 'status' },
    'Shift and a drag along the timeline select a range.',
  );
  const submit = element(
    'button',
    { class: 'primary', 'aria-label': 'Make the video' },
    'Make the video',
  );
  const form = element(
    'form',
    { class: 'clip' },
    number('from', 'From tick', from, 0, lastTickOf(replay)),
    number('to', 'To tick', to, 0, lastTickOf(replay)),
    number('fps', 'Frames a second', 25, 1, 120),
    element('label', {}, 'Format', element('select', { name: 'format' }, ...formats)),
    submit,
    status,
  );
  transport.pause();
  const signal = showDialog('Export a video', form);
  form.addEventListener('submit', async (event) => {
    event.preventDefault();
    const fields = new URLSearchParams(
      Array.from(new FormData(form), ([key, value]) => [key, String(value)]),
    );
    const file = `${name.replace(/\.retick$/i, '')}.${fields.get('format')}`;
    submit.disabled = true;
    status.replaceChildren('Making it frame by frame… ', element('progress'));
    try {
      const response = await postToServer(
        `${ROUTES.video}?${fields}`,
        replay.recording.bytes,
        signal,
      );
      download(new Uint8Array(await response.arrayBuffer()), file);
      status.replaceChildren(`Downloaded as ${printable(file)}`);
    } catch (error) {
      status.replaceChildren(messageOf(error));
    }
    submit.disabled = false;
  });
}
