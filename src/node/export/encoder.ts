// Video files are made by ffmpeg.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { RetickError } from '../../format/errors.ts';
import { printable } from '../../format/text.ts';
import { SOUNDTRACK_RATE } from '../../player/camera-protocol.ts';
import { findOnPath } from '../browsers/find.ts';

export const VIDEO_FORMATS = ['mp4', 'webm', 'gif'] as const;
export type VideoFormat = (typeof VIDEO_FORMATS)[number];

export type Encoding = {
  format: VideoFormat;
  fps: number;
  /** A file of 32-bit stereo samples at `SOUNDTRACK_RATE`. */
  sound: string | undefined;
  /** For what is only needed meanwhile. */
  folder: string;
  signal: AbortSignal;
};

const INSTALL: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '"brew install ffmpeg"',
  win32: '"winget install Gyan.FFmpeg"',
};

// Most players take only this pixel format, which needs even sides.
const FOR_PLAYERS = '-vf pad=ceil(iw/2)*2:ceil(ih/2)*2 -pix_fmt yuv420p';
const CODECS = {
  mp4: `${FOR_PLAYERS} -c:v libx264 -preset veryfast -crf 20 -c:a aac -movflags +faststart`,
  webm: `${FOR_PLAYERS} -c:v libvpx-vp9 -deadline realtime -cpu-used 6 -crf 30 -b:v 0 -c:a libopus`,
};

export function requireFfmpeg(): string {
  const chosen = process.env.RETICK_FFMPEG;
  const path = chosen && existsSync(chosen) ? chosen : findOnPath([chosen || 'ffmpeg']);
  if (path) return path;
  const advice = INSTALL[process.platform] ?? '"apt install ffmpeg" or the like';
  const message = `A video needs ffmpeg, which was not found. Install it with ${advice}, or set RETICK_FFMPEG to its path.`;
  throw new RetickError('missing-package', message, { packages: ['ffmpeg'] });
}

/** `frames` are PNG files of one size. */
export async function encode(
  frames: AsyncIterable<Uint8Array>,
  output: string,
  encoding: Encoding,
): Promise<void> {
  const { format, fps, sound, folder, signal } = encoding;
  const pictures = words(`-f image2pipe -c:v png -framerate ${fps} -i pipe:0`);
  const target = ['-f', format, `file:${output}`];
  if (format !== 'gif') {
    const samples = sound ? [...words(`-f f32le -ac 2 -ar ${SOUNDTRACK_RATE} -i`), sound] : [];
    return ffmpeg([...pictures, ...samples, ...words(CODECS[format]), ...target], signal, frames);
  }
  // A GIF's colours come from all of its frames, which ffmpeg would otherwise hold in memory.
  const [whole, palette] = ['frames.mkv', 'palette.png'].map((name) => join(folder, name));
  await ffmpeg([...pictures, '-c:v', 'copy', whole], signal, frames);
  await ffmpeg(['-i', whole, '-vf', 'palettegen', palette], signal);
  await ffmpeg(
    ['-r', String(fps), '-i', whole, '-i', palette, '-lavfi', 'paletteuse=dither=bayer', ...target],
    signal,
  );
}

function words(flags: string): string[] {
  return flags.split(' ');
}

async function ffmpeg(
  args: string[],
  signal: AbortSignal,
  input: AsyncIterable<Uint8Array> | [] = [],
): Promise<void> {
  const child = spawn(requireFfmpeg(), ['-loglevel', 'error', '-y', ...args], {
    stdio: ['pipe', 'ignore', 'pipe'],
  });
  const kill = (): unknown => child.kill('SIGKILL');
  const ended = Promise.all([text(child.stderr), once(child, 'close')]);
  signal.addEventListener('abort', kill);
  try {
    await feed(child.stdin, input, ended);
    const [said, [code]] = await ended;
    signal.throwIfAborted();
    if (code !== 0) {
      throw new RetickError('file', `ffmpeg failed: ${printable(said.trim(), 500)}`, {
        path: String(args.at(-1)),
      });
    }
  } finally {
    // It must have let go of its file before that is removed.
    kill();
    await ended;
    signal.removeEventListener('abort', kill);
  }
}

/** If the pipe breaks, ffmpeg's own words say why. */
async function feed(
  pipe: Writable,
  input: AsyncIterable<Uint8Array> | [],
  ended: Promise<unknown>,
): Promise<void> {
  pipe.on('error', () => {});
  for await (const piece of input) {
    if (pipe.destroyed) return;
    await Promise.race([new Promise((resolve) => pipe.write(piece, resolve)), ended]);
  }
  pipe.end();
}
