// What the player asks of retick's other commands. Each gets a process of its own, since the game may hang.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import type { GameSite } from '../driver/driver.ts';
import { VIDEO_FORMATS } from '../export/encoder.ts';
import { inTemporaryFolder } from '../files/temporary-folder.ts';
import { type Exchange, plain, type Reply, readBody } from '../http/exchange.ts';
import { typeOf } from '../http/file-reply.ts';

type SiteGame = NonNullable<GameSite['game']>;

const CLI = fileURLToPath(new URL('../../cli/main.js', import.meta.url));

export function diagnosisReply(game: SiteGame, exchange: Exchange): Promise<Reply> {
  return inTemporaryFolder(async (folder) => {
    const { stdout, stderr } = await runCommand('diagnose', game, {}, exchange, folder);
    return plain(200, stdout || stderr);
  });
}

export function videoReply(game: SiteGame, exchange: Exchange): Promise<Reply> {
  const { format, from, to, fps } = Object.fromEntries(exchange.url.searchParams);
  return inTemporaryFolder(async (folder) => {
    const output = join(folder, `clip.${VIDEO_FORMATS.find((each) => each === format) ?? 'mp4'}`);
    const flags = { output, from, to, fps };
    const { stderr } = await runCommand('export', game, flags, exchange, folder);
    if (!existsSync(output)) return plain(400, stderr.split('retick: ').at(-1) ?? '');
    return { type: typeOf(output), body: await readFile(output) };
  });
}

/** On the recording in the request's body. It ends if the tab stops waiting. */
async function runCommand(
  command: string,
  { path, root, watch, builds, local }: SiteGame,
  flags: Record<string, string | undefined>,
  exchange: Exchange,
  folder: string,
): Promise<{ stdout: string; stderr: string }> {
  const file = join(folder, 'recording.retick');
  await writeFile(file, await readBody(exchange));
  const given = Object.entries({ root, watch, builds, local: JSON.stringify(local), ...flags });
  const words = given.flatMap(([name, value]) => (value === undefined ? [] : `--${name}=${value}`));
  const child = spawn(process.execPath, [CLI, command, ...words, '--', path, file], {
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  exchange.response.once('close', () => child.kill());
  const [stdout, stderr] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  return { stdout, stderr };
}
