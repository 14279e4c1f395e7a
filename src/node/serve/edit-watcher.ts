import { statSync } from 'node:fs';

const POLL_MS = 100;

/**
 * Calls back when one of the files changes. It polls, since editors save by replacing a file, and
 * the files become known only as the game loads them. Returns the function that ends it.
 */
export function watchForEdits(files: () => string[], onEdit: () => void): () => void {
  const stamps = new Map<string, string>();
  const look = (): void => {
    let hasChanged = false;
    for (const file of files()) {
      const stats = statSync(file, { throwIfNoEntry: false });
      const stamp = `${stats?.mtimeMs} ${stats?.size}`;
      hasChanged ||= stamps.has(file) && stamps.get(file) !== stamp;
      stamps.set(file, stamp);
    }
    if (hasChanged) onEdit();
  };
  const timer = setInterval(look, POLL_MS).unref();
  return () => clearInterval(timer);
}
