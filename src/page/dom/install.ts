import { installCommonApis } from '../apis/install.ts';
import { installAudio } from './audio.ts';
import { installElements } from './elements.ts';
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
  installCommonApis();
  installAudio();
  installElements();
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
