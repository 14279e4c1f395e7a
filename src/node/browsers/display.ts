import { randomBytes, randomInt } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { VIEWPORT } from './browser.ts';
import { findOnPath } from './find.ts';
import type { Processes } from './processes.ts';

const ANY_HOST = Buffer.from([0xff, 0xff]);

/** Starts a virtual X display, if Xvfb is installed, and gives the environment that leads to it. */
export async function startDisplay(
  processes: Processes,
): Promise<Record<string, string> | undefined> {
  const path = findOnPath(['Xvfb']);
  if (!path) return undefined;
  const authority = join(processes.folder, 'Xauthority');
  writeFileSync(authority, authorityEntry(), { mode: 0o600 });
  const screen = `${VIEWPORT.width + 200}x${VIEWPORT.height + 200}x24`;
  // Far from any real display. With the abstract socket alone, Xvfb leaves no file when killed.
  const display = `:${randomInt(1000, 59_000)}`;
  const listening = ['-auth', authority, '-nolisten', 'tcp', '-nolisten', 'unix'];
  // It writes to descriptor 3 once it is ready.
  const args = [display, ...listening, '-displayfd', '3', '-screen', '0', screen];
  const xvfb = await processes.start(path, args, { stdio: ['ignore', 'ignore', 'ignore', 'pipe'] });
  let written = '';
  for await (const part of xvfb.stdio[3] as Readable) written += part;
  if (written === '') throw new Error('Xvfb could not open a display.');
  return { DISPLAY: display, XAUTHORITY: authority, GDK_BACKEND: 'x11' };
}

/** Keeps other users off the display: a host, a display, a method and its secret, each counted. */
function authorityEntry(): Buffer {
  const fields = [Buffer.of(), Buffer.of(), Buffer.from('MIT-MAGIC-COOKIE-1'), randomBytes(16)];
  return Buffer.concat([
    ANY_HOST,
    ...fields.flatMap((field) => [Buffer.of(0, field.length), field]),
  ]);
}
