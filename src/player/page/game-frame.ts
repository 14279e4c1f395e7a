import { RetickError } from '../../format/errors.ts';
import { encodeValue } from '../../format/values.ts';
import type { FrameRequest, ReplayControl } from '../../page/setup.ts';
import { OPEN_PATH, REPLAY_GLOBAL } from '../../page/setup.ts';
import type { ReplayVisit } from '../../run/remote.ts';
import { postToServer } from '../../upload/client.ts';
import { element } from '../dom.ts';

export type GameFrame = {
  frame: HTMLIFrameElement;
  control: ReplayControl;
  known: ReplayVisit['known'];
};

/** The server readies one load at a time. */
let lastLoad: Promise<unknown> = Promise.resolve();

/** Loads the game in a new frame behind any others, and runs tick 0. */
export function loadFrame(screen: HTMLElement, request: FrameRequest): Promise<GameFrame> {
  const loading = lastLoad.then(() => load(screen, request));
  lastLoad = loading.catch(() => {});
  return loading;
}

async function load(screen: HTMLElement, request: FrameRequest): Promise<GameFrame> {
  const response = await postToServer(OPEN_PATH, encodeValue(request));
  const { path, known }: ReplayVisit = await response.json();
  const frame = element('iframe', { src: path, title: 'The game', allow: 'autoplay' });
  frame.style.cssText = 'position:absolute;inset:0;width:100%;height:100%;border:0;background:#fff';
  // A frame that is loaded later goes behind it.
  if (request.unseen) frame.style.opacity = '0';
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
