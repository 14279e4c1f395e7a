import { existsSync, realpathSync, statSync } from 'node:fs';
import { RetickError } from '../../format/errors.ts';

/** Not by name, since links and a disk that ignores case give one file many names. */
function isSameFile(one: string, other: string): boolean {
  if (!existsSync(one) || !existsSync(other)) return false;
  const [a, b] = [one, other].map((path) => statSync(path, { bigint: true }));
  // Some network drives number no files.
  if (a.ino === 0n) return realpathSync.native(one) === realpathSync.native(other);
  return a.dev === b.dev && a.ino === b.ino;
}

/** Refuses a destination before anyone has played for nothing. Not even `force` replaces an input. */
export function checkDestination(
  { output, force }: { output?: string; force?: boolean },
  inputs: readonly string[] = [],
): void {
  if (output === undefined || !existsSync(output)) return;
  if (statSync(output).isDirectory()) {
    throw new RetickError('file', `${output} is a folder. Name a file in it.`, { path: output });
  }
  if (inputs.some((input) => isSameFile(input, output))) {
    throw new RetickError('file', `${output} is what this command reads. Name another file.`, {
      path: output,
    });
  }
  if (!force) throw alreadyThere(output);
}

export function alreadyThere(path: string): RetickError {
  return new RetickError(
    'file-exists',
    `${path} exists already. Name another file, or add --force.`,
    { path },
  );
}
