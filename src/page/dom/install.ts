import { installCommonApis } from '../apis/install.ts';
import { followCanvasPaint } from '../paint/canvas-paint.ts';
import { followWebglPaint } from '../paint/webgl-calls.ts';
import { runtime } from '../runtime/runtime.ts';
import { installAudio } from './audio.ts';
import { installElements } from './elements.ts';
import { installEmbeddedUrls } from './embedded-urls.ts';
import { installFields } from './fields.ts';
import { installFrames } from './frames.ts';
import { installGamepads } from './gamepads.ts';
import { installHistory } from './history.ts';
import { installImages } from './images.ts';
import { installInlineHandlers } from './inline-handlers.ts';
import { installLayout } from './layout.ts';
import { installMedia } from './media.ts';
import { installPlaceholders } from './offscreen.ts';
import { installScripts } from './scripts.ts';
import { installStorage } from './storage.ts';
import { installStyles } from './styles.ts';
import { installSvg } from './svg.ts';
import { installUrlAttributes } from './url-attributes.ts';
import { installWindow } from './window.ts';

export function installApis(): void {
  // First, so that a call is checked whether or not a seek leaves it out.
  if (runtime.followsPaint) {
    followCanvasPaint();
    followWebglPaint();
  }
  installCommonApis();
  installAudio();
  installElements();
  installEmbeddedUrls();
  installFields();
  installFrames();
  installGamepads();
  installHistory();
  installImages();
  installInlineHandlers();
  installLayout();
  installMedia();
  installPlaceholders();
  installScripts();
  installStorage();
  installStyles();
  installSvg();
  installUrlAttributes();
  installWindow();
}
