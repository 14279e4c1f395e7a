// <audio> and <video>. The game sees the recorded state, and a replay plays along if it may.

import { journalGetters, journalValue } from '../runtime/journaled.ts';
import { listen } from '../runtime/natives.ts';
import { patchMethod, patchSetter } from '../runtime/patch.ts';
import { asTask } from '../runtime/recording-proxy.ts';
import { runtime } from '../runtime/runtime.ts';
import { withoutRecording } from '../runtime/tasks.ts';
import { perThread } from '../runtime/thread.ts';

const playing = perThread('playing', () => new Set<HTMLMediaElement>());

export function installMedia(): void {
  const { prototype } = HTMLMediaElement;
  journalGetters('media', {
    HTMLMediaElement: `currentTime duration paused ended seeking readyState networkState error buffered
      played seekable`,
    HTMLVideoElement: 'videoWidth videoHeight',
  });
  // Whether it may play depends on the person's clicks, so a replay never waits for the real one.
  patchMethod(prototype, 'play', (element, _args, native) => {
    if (!runtime.session.live && runtime.audible) {
      playing.add(element);
      native().catch(() => {});
    }
    return journalValue('media', 'play', native);
  });
  patchMethod(
    HTMLVideoElement.prototype,
    'requestVideoFrameCallback',
    (_video, [handler], native) => {
      const run = asTask({ kind: 'media', name: 'videoFrame' }, (frame) =>
        handler(performance.now(), frame),
      );
      return journalValue('media', 'videoFrame', () =>
        native((_now: number, frame: unknown) => run(frame)),
      );
    },
  );
  if (!runtime.session.live) followAutoplay();
}

/** What plays by itself must also keep silent, in a seek and in a copy of the page that nobody sees. */
function followAutoplay(): void {
  const onPlay = ({ target }: Event): void => {
    if (!(target instanceof HTMLMediaElement) || target.muted) return;
    playing.add(target);
    if (!runtime.audible) withoutRecording(silenceMedia);
  };
  listen(document, 'play', onPlay, true);
  patchSetter(HTMLMediaElement.prototype, 'autoplay', (element, value, native) => {
    listen(element, 'play', onPlay);
    native(value);
  });
}

export function silenceMedia(): void {
  for (const element of playing) element.pause();
  playing.clear();
}
