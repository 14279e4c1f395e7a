import { readdirSync, readFileSync } from 'node:fs';

/** The living processes that were given this temporary folder. It needs Linux's /proc. */
export function processesUsing(folder) {
  const mentions = (pid, file) => {
    try {
      return readFileSync(`/proc/${pid}/${file}`, 'latin1').includes(folder);
    } catch {
      return false;
    }
  };
  return readdirSync('/proc').filter(
    (pid) => /^\d+$/.test(pid) && (mentions(pid, 'environ') || mentions(pid, 'cmdline')),
  );
}
