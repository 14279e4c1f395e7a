import { type Command, Option } from 'commander';
import { RetickError } from '../../format/errors.ts';
import { printable } from '../../format/text.ts';
import type { GameDriver } from '../../node/driver/driver.ts';
import { filesToSpare } from '../../node/driver/game-files.ts';
import { VIDEO_FORMATS, type VideoFormat } from '../../node/export/encoder.ts';
import { exportPage } from '../../node/export/export-page.ts';
import type { ExportedVideo, VideoOptions } from '../../node/export/export-video.ts';
import { checkDestination } from '../../node/files/destination.ts';
import { printablePath } from '../../node/files/paths.ts';
import { withoutExtension } from '../../node/files/recording-names.ts';
import { openRecording } from '../../node/serve/open-recording.ts';
import type { NamedRecording } from '../../player/setup.ts';
import { addBuildsOption, gameOfFile } from '../options/builds.ts';
import {
  addGameOptions,
  GAME_HELP,
  type GameFlags,
  gameFor,
  NEWEST_FILE_HELP,
} from '../options/game.ts';
import { interruption } from '../options/interruption.ts';
import { json, wholeNumber } from '../options/values.ts';
import { count, print, printJson, say } from '../output/print.ts';
import { Progress } from '../output/progress.ts';

type Flags = GameFlags &
  Pick<VideoOptions, 'from' | 'to' | 'fps' | 'engine' | 'force' | 'local'> & {
    output?: string;
    include?: string[];
    json?: boolean;
  };

const EXAMPLES = `
Examples:
  retick export game.ts best.retick -o best.html                     a page that plays offline
  retick export ./my-game/ bug.retick -o bug.gif --from 600 --to 900
  retick export game.ts best.retick -o best.mp4 --fps 60             with a module game's sound

A module game's page holds its code, its sounds and each file that a string in the code names.
A page game's holds the files that the recording used. A video needs ffmpeg and a browser.`;

export function addExport(program: Command): void {
  const command = program
    .command('export')
    .description('make a recording into one HTML file that plays offline, or into a video')
    .argument('<game>', GAME_HELP)
    .argument('[file]', NEWEST_FILE_HELP)
    .option(
      '-o, --output <file>',
      "an .html, .mp4, .webm or .gif file (default: the recording's name, with .html)",
    )
    .option('--force', 'replace the file if it exists')
    .option('--include <paths...>', 'a page: more files or folders that the game loads as it runs')
    .option('--from <tick>', 'a video: the first tick', wholeNumber(0))
    .option('--to <tick>', 'a video: the last tick', wholeNumber(0))
    .option(
      '--fps <n>',
      'a video: frames a second (default: 30, or 25 for a GIF)',
      wholeNumber(1, 240),
    )
    .option('--local <json>', "ctx.local, to watch as someone else (default: the recorder's)", json)
    .addOption(
      new Option('--engine <name>', 'the browser to use (default: chromium)').choices([
        'chromium',
        'firefox',
      ]),
    );
  addBuildsOption(addGameOptions(command))
    .option('--json', 'print {file, bytes}, with assets for a page and frames for a video')
    .addHelpText('after', EXAMPLES)
    .action(run);
}

async function run(path: string, file: string | undefined, flags: Flags): Promise<void> {
  const game = await gameOfFile(await gameFor('export', path, flags), file, flags);
  const { path: recorded, ...recording } = await openRecording(game, file, say);
  const { output = `${withoutExtension(recorded)}.html`, force, from, to, fps } = flags;
  const format = VIDEO_FORMATS.find((each) => output.toLowerCase().endsWith(`.${each}`));
  if (!format && (from ?? to ?? fps) !== undefined) {
    throw new RetickError(
      'usage',
      '--from, --to and --fps are for a video: name an .mp4, .webm or .gif file.',
      { argument: '--output' },
    );
  }
  checkDestination({ output, force }, [recorded, ...(await filesToSpare(game, output))]);
  const exported = format
    ? await exportVideoWithProgress(game, recording, output, { ...flags, format })
    : await exportPage(game, recording, output, { ...flags, say });
  if (flags.json) return printJson(exported);
  const held =
    'frames' in exported
      ? count(exported.frames, 'frame')
      : printable(exported.assets.join(', '), 2000);
  const size = Math.ceil(exported.bytes / 1000).toLocaleString('en-US');
  print(`Exported ${printablePath(output)}: ${size} KB${held && `, with ${held}`}`);
}

async function exportVideoWithProgress(
  game: GameDriver,
  recording: NamedRecording,
  output: string,
  options: Flags & { format: VideoFormat },
): Promise<ExportedVideo> {
  const { exportVideo } = await import('../../node/export/export-video.ts');
  let progress = undefined as Progress | undefined;
  const onStart = (frames: number): (() => void) => {
    say(`Making ${count(frames, 'frame')}.`);
    progress = new Progress(frames);
    return () => progress?.advance();
  };
  return exportVideo(game, recording, output, {
    ...options,
    signal: interruption(),
    onStart,
  }).finally(() => progress?.stop());
}
