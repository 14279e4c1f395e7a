import type { Command } from 'commander';
import type { ServeOptions } from '../../node/serve/options.ts';
import { describeError, print, printJson, say } from '../output/print.ts';
import { reportRecorded } from '../output/recorded.ts';
import { interruption } from './interruption.ts';
import { wholeNumber } from './values.ts';

export type ServingFlags = { open: boolean; port?: number; json?: boolean };

export function addServingOptions(command: Command): Command {
  return command
    .option('--no-open', 'print the URL, but do not open a browser')
    .option('--port <n>', 'the port on 127.0.0.1; 0 takes any free one', wholeNumber(0, 65_535));
}

export function serveOptionsOf({
  open,
  port,
  json,
}: ServingFlags): Omit<ServeOptions, 'destination'> {
  return {
    onRecorded: (recorded) => reportRecorded(recorded, { json }),
    onGameError(error, tick, at) {
      say(`Warning: the game threw at tick ${tick}. ${describeError(error, at)}`);
    },
    port,
    say,
    signal: interruption(),
    async onListening(url) {
      if (json) printJson({ url });
      else print(url);
      if (open) await openBrowser(url);
    },
  };
}

async function openBrowser(url: string): Promise<void> {
  const { DISPLAY, WAYLAND_DISPLAY, WSL_DISTRO_NAME } = process.env;
  if (process.platform === 'linux' && !(DISPLAY || WAYLAND_DISPLAY || WSL_DISTRO_NAME)) {
    say('There is no display, so no browser was opened. Still serving: open the URL above.');
    return;
  }
  const failed = (): void => say('No browser could be opened. Still serving: open the URL above.');
  const { default: open } = await import('open');
  await open(url).then((child) => child.on('error', failed), failed);
}
