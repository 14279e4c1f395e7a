import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import type { GameSite } from '../driver/driver.ts';
import type { Exchange } from '../http/exchange.ts';
import { readBody } from '../http/exchange.ts';

const CLI = fileURLToPath(new URL('../../cli/main.js', import.meta.url));

/**
 * Runs one of retick's commands on a recording, for the player. It gets a process of its own, since
 * the game may hang, and ends if the tab stops waiting. `flagsFor` is given a temporary folder.
 */
export async function runCommand<Result>(
  command: string,
  { path, root, watch }: NonNullable<GameSite['game']>,
  exchange: Exchange,
  {
    flagsFor,
    finish,
  }: {
    flagsFor?(folder: string): string[];
    finish(output: CommandOutput, folder: string): Promise<Result>;
  },
): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), 'retick-'));
  try {
    const file = join(folder, 'recording.retick');
    await writeFile(file, await readBody(exchange));
    const flags = Object.entries({ root, watch }).flatMap(([name, value]) =>
      value === undefined ? [] : `--${name}=${value}`,
    );
    const args = [CLI, command, ...flags, ...(flagsFor?.(folder) ?? []), '--', path, file];
    const child = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'pipe'] });
    exchange.response.once('close', () => child.kill());
    const [stdout, stderr] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'close'),
    ]);
    return await finish({ code: child.exitCode, stdout, stderr }, folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

export type CommandOutput = { code: number | null; stdout: string; stderr: string };
