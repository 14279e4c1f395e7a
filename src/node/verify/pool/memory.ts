import { spawnSync } from 'node:child_process';

/** The resident memory of the largest process below this one, such as a tab. 0 where there is no `ps`. */
export function largestDescendantMb(): number {
  const { stdout } = spawnSync('ps', ['-A', '-o', 'pid=,ppid=,rss='], { encoding: 'utf8' });
  const rows = (stdout ?? '').split('\n').map((line) => line.trim().split(/\s+/).map(Number));
  const family = new Set([process.pid]);
  let largestKb = 0;
  for (const member of family) {
    for (const [pid, parent, residentKb] of rows) {
      if (parent !== member) continue;
      family.add(pid);
      largestKb = Math.max(largestKb, residentKb);
    }
  }
  return largestKb / 1024;
}
