/**
 * `usage`: the call or command is wrong. `damaged`: the file cannot be read. `limit`: a stated
 * limit is passed. `rejected`: a recording is not what the verifier asked for. `state`: the game's
 * state cannot be hashed. `diverged`: a replay has left its recording.
 */
export type ErrorCode = 'usage' | 'damaged' | 'limit' | 'rejected' | 'state' | 'diverged';

/** A failure whose message is meant for the user, so it is shown without a stack trace. */
export class RetickError extends Error {
  override readonly name = 'RetickError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}

/** Goes by name, since a game's bundle may hold a second copy of the class. */
export function isRetickError(error: unknown): error is RetickError {
  return error instanceof Error && error.name === 'RetickError';
}

export function damaged(detail: string): RetickError {
  return new RetickError('damaged', `The recording is damaged: ${detail}.`);
}

/** Games may throw anything, also values that cannot be turned into text. */
export function messageOf(thrown: unknown): string {
  try {
    const message = (thrown as Partial<Error> | null)?.message;
    return typeof message === 'string' ? message : String(thrown);
  } catch {
    return 'an error that cannot be shown';
  }
}
