import { RetickError } from '../../format/errors.ts';
import type { ReplayControl } from '../../page/setup.ts';
import { OPEN_PATH, REPLAY_GLOBAL } from '../../page/setup.ts';
import type { ReplayVisit } from '../../run/remote.ts';
import { element } from '../dom.ts';

export type GameFrame = {
  frame: HTMLIFrameElement;
  control: ReplayControl;
  known: ReplayVisit['known'];
};

/** The server readies one load at a time. */
let lastLoad: Promise<unknown> = Promise.resolve();

/** Loads the game in a new frame behind any others, and runs tick 0. `flags` are those of `OPEN_PATH`. */
export function loadFrame(
  screen: HTMLElement,
  bytes: Uint8Array,
  flags: ('rerun' | 'unseen')[],
): Promise<GameFrame> {
  const loading = lastLoad.then(() => load(screen, bytes, flags));
  lastLoad = loading.catch(() => {});
  return loading;
}

async function load(screen: HTMLElement, bytes: Uint8Array, flags: string[]): Promise<GameFrame> {
  const response = await fetch(`${OPEN_PATH}?${flags.join('&')}`, {
    method: 'POST',
    body: bytes.slice(),
  });
  if (!response.ok) throw new Error(await response.text());
  const { path, known }: ReplayVisit = await response.json();
  const frame = element('iframe', { src: path, title: 'The game', allow: 'autoplay' });
  frame.style.cssText = 'position:absolute;inset:0;width:100%;height:100%;border:0;background:#fff';
  await new Promise((resolve) => {
    frame.addEventListener('load', resolve);
    screen.prepend(frame);
  });
  const control: ReplayControl | undefined = Reflect.get(frame.contentWindow ?? {}, REPLAY_GLOBAL);
  if (!control) {
    frame.remove();
    throw new RetickError('browser', 'The page of this recording did not load.');
  }
  await control.playTo(0, 0);
  return { frame, control, known };
}
