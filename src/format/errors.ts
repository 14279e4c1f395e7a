/** One thing that a compiler objects to. */
export type BuildProblem = {
  /** The compiler's own words. */
  text: string;
  /** Absent if the problem is in no file. */
  file?: string;
  /** From 1. */
  line?: number;
  /** From 1. */
  column?: number;
};

/** One way in which the present build differs from the recorded one. */
export type Change = {
  /** A path from the game's folder, or `(version)` for the game's `version`. */
  file: string;
  /** Its fingerprint then. Absent for a new file. */
  recorded?: string;
  /** Its fingerprint now. Absent for a file that is gone. */
  present?: string;
};

/** Each code of a `RetickError`, with the fields that such an error has. */
export type ErrorFields = {
  /** An argument, an option or a flag has a wrong value. */
  usage: { argument: string };
  /** The method cannot be called now, as when a run has ended. */
  'invalid-call': { method: string };
  /** A member of `ctx` was used outside `setup` and `update`. */
  'outside-tick': { member: string };
  /** A member of the game, such as `update` or `sounds`, is not as it must be. */
  'invalid-game': { member: string };
  /** The game threw, or never finished loading. */
  'game-failed': object;
  /** A value that must be stored is not plain data. */
  unrecordable: { path?: string };
  /** The game's state cannot be hashed. */
  state: { path?: string };
  /** The recording is of a game with another name, or of another kind of game. */
  'wrong-game': { recorded: string; present: string };
  /** The recording or demo cannot be read. `offset` counts bytes. */
  damaged: { offset?: number };
  /** A stated limit is passed. */
  limit: { limit: string };
  /** A recording breaks a rule of the verifier's, such as `expect` or `strict`. */
  rejected: { rule: string; changes?: Change[] };
  /** A replay has left its recording. */
  diverged: object;
  /** This kind of game lacks the command or the flag. */
  unsupported: { feature: string };
  /** The game does not compile. */
  build: { problems: BuildProblem[] };
  /** A file cannot be read, written or used. `systemCode` is such as `ENOENT`. */
  file: { path: string; systemCode?: string };
  /** Writing would replace a file. */
  'file-exists': { path: string };
  /** A text file, such as an input script, is malformed. */
  syntax: { path?: string; line?: number };
  /** The port is taken, or not allowed. */
  port: { port: number; systemCode?: string };
  /** A browser is missing, did not start, or did not load the game. */
  browser: { engine?: string };
  /** Redis cannot be reached, or has failed. */
  queue: { address: string };
  /** An optional package is not installed. */
  'missing-package': { packages: string[] };
  /** The work was stopped, as by Ctrl+C. */
  interrupted: object;
};

/** What kind of failure a `RetickError` is. Later releases may add codes. */
export type ErrorCode = keyof ErrorFields;

/** A failure with a message for people. Testing its `code` gives a program that code's fields. */
export type RetickError<Code extends ErrorCode = ErrorCode> = {
  [Each in Code]: Error & {
    /** What kind of failure it is. `ErrorFields` lists the codes. */
    readonly code: Each;
  } & ErrorFields[Each];
}[Code];

/** The class of retick's own errors, for `instanceof`. */
export const RetickError = class extends Error {
  override readonly name = 'RetickError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, fields?: object) {
    super(message);
    this.code = code;
    Object.assign(this, fields);
  }
} as {
  new <Code extends ErrorCode>(
    code: Code,
    message: string,
    ...fields: object extends ErrorFields[Code]
      ? [fields?: ErrorFields[Code]]
      : [fields: ErrorFields[Code]]
  ): RetickError<Code>;
  readonly prototype: RetickError;
};

/** Goes by name, since it may have come from another process or another copy of the class. */
export function isRetickError(error: unknown): error is RetickError {
  return error instanceof Error && error.name === 'RetickError';
}

/** Adds to the message of one of retick's own errors, which keeps its code and its fields. */
export function reworded(error: unknown, reword: (message: string) => string): unknown {
  if (isRetickError(error)) error.message = reword(error.message);
  return error;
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
