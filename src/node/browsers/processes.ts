import { type ChildProcess, type SpawnOptions, spawn, spawnSync } from 'node:child_process';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const ON_WINDOWS = process.platform === 'win32';
// Gathers process groups until its input closes, which also happens when retick is killed.
const WATCHDOG = `
while read -r group; do groups="$groups $group"; done
for group in $groups; do kill -s KILL -- "-$group"; done
rm -rf -- "$1" || { sleep 1; rm -rf -- "$1"; }`;

/** A browser's processes and their temporary folder. None of them outlives this process. */
export class Processes {
  readonly folder = mkdtempSync(join(tmpdir(), 'retick-browser-'));
  private readonly children: ChildProcess[] = [];
  private readonly watchdog: ChildProcess | undefined;
  private ending: Promise<void> | undefined;

  constructor() {
    process.on('exit', this.endAtExit);
    if (ON_WINDOWS) return;
    this.watchdog = spawn('/bin/sh', ['-c', WATCHDOG, 'retick-watchdog', this.folder], {
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    // If it has been killed, `kill` still does its work.
    this.watchdog.stdin?.on('error', () => {});
  }

  /** The environment that keeps a program's own temporary files in the folder. */
  environment(added: Record<string, string> = {}): NodeJS.ProcessEnv {
    const { folder } = this;
    return { ...process.env, TMPDIR: folder, TEMP: folder, TMP: folder, ...added };
  }

  async start(path: string, args: string[], options: SpawnOptions): Promise<ChildProcess> {
    const child = spawn(path, args, { ...options, detached: !ON_WINDOWS });
    this.adopt(child);
    await once(child, 'spawn');
    return child;
  }

  /** For a library that tells of the process it has spawned only once that is ready. */
  async adoptDuring<Result>(start: () => Promise<Result>): Promise<Result> {
    const notice = (message: unknown): void => {
      const child = (message as { process: ChildProcess }).process;
      child.once('spawn', () => {
        if (child.spawnargs.some((arg) => arg.includes(this.folder))) this.adopt(child);
      });
    };
    subscribe('child_process', notice);
    try {
      return await start();
    } finally {
      unsubscribe('child_process', notice);
    }
  }

  /** `child` leads a process group. */
  private adopt(child: ChildProcess): void {
    if (child.pid === undefined || child === this.watchdog) return;
    this.children.push(child);
    this.watchdog?.stdin?.write(`${child.pid}\n`);
  }

  end(): Promise<void> {
    this.ending ??= this.endOnce();
    return this.ending;
  }

  private async endOnce(): Promise<void> {
    process.off('exit', this.endAtExit);
    this.kill();
    await Promise.all(this.children.map(exitOf));
    this.watchdog?.stdin?.end();
    if (this.watchdog) await exitOf(this.watchdog);
    this.removeFolder();
  }

  private readonly endAtExit = (): void => {
    this.kill();
    if (!this.watchdog) this.removeFolder();
  };

  private removeFolder(): void {
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 10 });
  }

  private kill(): void {
    for (const { pid = 0 } of this.children) {
      try {
        if (ON_WINDOWS) spawnSync('taskkill', ['/pid', String(pid), '/t', '/f']);
        else process.kill(-pid, 'SIGKILL');
      } catch {
        // The whole group has ended already.
      }
    }
  }
}

export function hasExited(child: ChildProcess): boolean {
  return child.exitCode !== null || child.signalCode !== null;
}

async function exitOf(child: ChildProcess): Promise<void> {
  if (!hasExited(child)) await once(child, 'exit');
}
