import { getSystemErrorMap } from 'node:util';
import { isRetickError, messageOf, RetickError } from '../../format/errors.ts';

/** The system's code, such as ENOENT. retick's own errors have codes of another kind. */
export function errorCode(error: unknown): string | undefined {
  if (isRetickError(error)) return undefined;
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** Why a file operation failed, in the system's words and without this machine's paths. */
export function reasonOf(error: unknown): string {
  const known = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0);
  if (known?.[0] === 'EISDIR') return 'it is a folder';
  return known ? `${known[1]} (${known[0]})` : messageOf(error);
}

/** Runs a file operation, and turns its failure into a message that names the file. */
export function withFile<Result>(verb: string, path: string, run: () => Result): Result {
  try {
    return run();
  } catch (error) {
    if (!errorCode(error)) throw error;
    throw fileError(verb, path, error);
  }
}

export function fileError(verb: string, path: string, error: unknown, advice = ''): RetickError {
  const message = `Cannot ${verb} ${path}: ${reasonOf(error)}. ${advice}`.trimEnd();
  return new RetickError('file', message, { path, systemCode: errorCode(error) });
}
