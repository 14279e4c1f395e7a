import { appendFile } from 'node:fs/promises';
import { join } from 'node:path';
import { bytesOf } from '../../format/bytes.ts';
import { RetickError } from '../../format/errors.ts';
import { RecordingReader } from '../../format/recording-reader.ts';
import { CAMERA_GLOBAL, type Camera, type Clip } from '../../player/camera-protocol.ts';
import type { NamedRecording } from '../../player/setup.ts';
import type { Browser } from '../browsers/browser.ts';
import type { BrowserEngine, Engine } from '../browsers/engines.ts';
import { launchBrowser } from '../browsers/launch.ts';
import { callPage } from '../driver/call-page.ts';
import type { GameDriver } from '../driver/driver.ts';
import { nothingWritten, writeWhole } from '../files/atomic-write.ts';
import { errorCode, fileError } from '../files/file-errors.ts';
import { inTemporaryFolder } from '../files/temporary-folder.ts';
import { serve } from '../http/server.ts';
import { checkTickRange } from '../query/tick-range.ts';
import { encode, requireFfmpeg, type VideoFormat } from './encoder.ts';

export type VideoOptions = {
  format: VideoFormat;
  from?: number;
  to?: number;
  fps?: number;
  local?: unknown;
  engine?: Engine;
  force?: boolean;
  signal: AbortSignal;
  /** Is told how many frames there will be, and gives the function to call for each. */
  onStart(frames: number): () => void;
};

export type ExportedVideo = { file: string; bytes: number; frames: number };

/** A GIF counts hundredths of a second, and browsers slow down one of a single hundredth. */
const GIF_FPS = { usual: 25, most: 50 };
const USUAL_FPS = 30;

/** Films the player's screen one frame at a time, so that a slow machine drops none. */
export async function exportVideo(
  game: GameDriver,
  recording: NamedRecording,
  output: string,
  options: VideoOptions,
): Promise<ExportedVideo> {
  const { format, from = 0, fps = format === 'gif' ? GIF_FPS.usual : USUAL_FPS, signal } = options;
  const { lastTick } = new RecordingReader(recording.bytes);
  const to = Math.min(options.to ?? lastTick, lastTick);
  checkTickRange(from, to, lastTick);
  if (format === 'gif' && fps > GIF_FPS.most) {
    throw new RetickError('usage', `A GIF has at most ${GIF_FPS.most} frames a second.`, {
      argument: '--fps',
    });
  }
  requireFfmpeg();
  const film = (folder: string): Promise<ExportedVideo> =>
    withCamera(game, recording, options, async (browser) => {
      const call = <Value>(method: keyof Camera, ...args: number[]): Promise<Value> =>
        callPage(browser, CAMERA_GLOBAL, method, args);
      const { size, frames, hasSound } = await call<Clip>('open', from, to, fps);
      await browser.setViewport(size);
      const sound = hasSound && format !== 'gif' ? join(folder, 'sound.raw') : undefined;
      while (sound && !signal.aborted) {
        const samples = await call<Float32Array>('nextSound');
        await appendFile(sound, bytesOf(samples));
        if (samples.length === 0) break;
      }
      const onFrame = options.onStart(frames);
      async function* pictures(): AsyncGenerator<Uint8Array> {
        for (let frame = 0; frame < frames; frame++) {
          signal.throwIfAborted();
          await call('show', frame);
          yield await browser.screenshot();
          onFrame();
        }
      }
      const bytes = await writeWhole(output, options.force, (path) =>
        encode(pictures(), path, { format, fps, sound, folder, signal }),
      );
      return { file: output, bytes, frames };
    });
  return inTemporaryFolder(film).catch((error) => {
    if (signal.aborted) throw nothingWritten();
    throw errorCode(error) ? fileError('write', output, error) : error;
  });
}

/** Opens the player in a browser with no window. */
async function withCamera<Result>(
  game: GameDriver,
  recording: NamedRecording,
  { local, engine = 'chromium' }: VideoOptions,
  use: (browser: Browser) => Promise<Result>,
): Promise<Result> {
  const site = await game.playerSite(recording, local);
  const server = await serve({ root: site.root, handle: (exchange) => site.handle(exchange) });
  let browser: Browser | undefined;
  try {
    browser = await launchBrowser(engine as BrowserEngine, { webgl: true });
    await browser.open(new URL(`${site.path}?camera`, server.url).href);
    return await use(browser);
  } finally {
    await browser?.close();
    await server.close();
    await site.close?.();
  }
}
