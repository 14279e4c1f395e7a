import { toBase64 } from '../../format/bytes.ts';
import { RetickError } from '../../format/errors.ts';
import { encodeValue } from '../../format/values.ts';
import { embedSite } from '../../page/runtime/exported-files.ts';
import type { ExportedSite, FrameRequest, ReplayControl } from '../../page/setup.ts';
import { FRAME_SETUP, OPEN_PATH, REPLAY_GLOBAL } from '../../page/setup.ts';
import type { ReplayVisit } from '../../run/remote.ts';
import { nextTurn } from '../../sources/event-loop.ts';
import { postToServer } from '../../upload/client.ts';
import { element } from '../dom.ts';

export type GameFrame = {
  frame: HTMLIFrameElement;
  control: ReplayControl;
  known: ReplayVisit['known'];
};

/** Gives a frame the page that replays a recording, and tells what is known without running it. */
export type FrameSource = (
  frame: HTMLIFrameElement,
  request: FrameRequest,
) => Promise<ReplayVisit['known']>;

export const fromServer: FrameSource = async (frame, request) => {
  const { path, known }: ReplayVisit = await (
    await postToServer(OPEN_PATH, encodeValue(request))
  ).json();
  frame.src = path;
  return known;
};

export function fromExport(site: ExportedSite, own: Uint8Array): FrameSource {
  const { html, ...embedded } = embedSite(site);
  const recording = toBase64(own);
  return async (frame, { bytes, query }) => {
    if (toBase64(bytes) !== recording) {
      throw new Error(
        'This page holds only the files that its own recording used. Use "retick play" for another.',
      );
    }
    Reflect.set(frame, FRAME_SETUP, { ...site.setup, recording, embedded, query });
    frame.sandbox.value = 'allow-scripts allow-same-origin allow-forms';
    frame.srcdoc = html;
    return site.known;
  };
}

/** The server readies one load at a time. */
let lastLoad: Promise<unknown> = Promise.resolve();

/** Loads the game in a new, unseen frame, and runs tick 0. */
export function loadFrame(
  screen: HTMLElement,
  source: FrameSource,
  request: FrameRequest,
): Promise<GameFrame> {
  const loading = lastLoad.then(() => load(screen, source, request));
  // In that turn a recording that has just been opened takes the screen of the one before it.
  lastLoad = loading.then(nextTurn, nextTurn);
  return loading;
}

async function load(
  screen: HTMLElement,
  source: FrameSource,
  request: FrameRequest,
): Promise<GameFrame> {
  if (!screen.isConnected) throw new RetickError('browser', 'This recording has been closed.');
  const frame = element('iframe', { title: 'The game', allow: 'autoplay', class: 'unseen' });
  const known = await source(frame, request);
  await new Promise((resolve) => {
    frame.addEventListener('load', resolve);
    screen.append(frame);
  });
  const control: ReplayControl | undefined = Reflect.get(frame.contentWindow ?? {}, REPLAY_GLOBAL);
  if (!control) {
    frame.remove();
    throw new RetickError('browser', 'The page of this recording did not load.');
  }
  await control.playTo(0, 0);
  return { frame, control, known };
}
