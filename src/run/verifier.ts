import { RetickError } from '../format/errors.ts';
import type { VerifyOptions } from './playback.ts';
import type { Verdict } from './verdict.ts';

/** How a verifier runs, and what it asks of every file unless `verify` is told otherwise. */
export type VerifierOptions = VerifyOptions & {
  /** Files at a time. One for each core unless given, or one for every two with a browser. */
  jobs?: number;
  /** How many files may wait for their turn. 100 unless given. */
  maxQueue?: number;
  /** `node` unless given, or `chromium` for a page. */
  engine?: 'node' | 'chromium' | 'firefox' | 'webkit';
  /**
   * Seconds for a whole file, once its turn has come. 60 unless given, and `Infinity` for no limit.
   */
  timeout?: number;
  /** Seconds in which a tick must end. 20 unless given. */
  tickTimeout?: number;
  /** Megabytes for each process, from 128 up. 1024 unless given. */
  maxMemory?: number;
  /** For a page: the expression whose value is checked. */
  watch?: string;
  /** For a page: the site's root, if it lies above the HTML file. */
  root?: string;
};

/** Verifies recordings in child processes, so that none can hang or crash the caller. */
export type Verifier = {
  /**
   * Gives a verdict, whatever the file holds. Each option, and each field of `expect`, replaces the
   * verifier's own. It rejects with a `RetickError` only if the queue is full (`limit`), the
   * verifier is closed (`invalid-call`), or an option is wrong (`usage`).
   */
  verify(bytes: Uint8Array, options?: VerifyOptions): Promise<Verdict>;
  /**
   * Ends the processes. Each unfinished file gets the verdict `error`, with the code `interrupted`.
   */
  close(): Promise<void>;
};

/** The package's Node entry puts the commands' own means here. */
export const inNode = {
  createVerifier(_game: string, _options: VerifierOptions): Verifier {
    const message = 'createVerifier() needs Node, as it starts processes. Use verify() here.';
    throw new RetickError('unsupported', message, { feature: 'createVerifier' });
  },
};

/**
 * `retick verify` as a library, for a Node server. `game` is a path, as the commands take it.
 * Throws a `RetickError` if there is no such game (`file`), if an option is wrong (`usage`), and
 * outside Node (`unsupported`).
 */
export function createVerifier(game: string, options: VerifierOptions = {}): Verifier {
  return inNode.createVerifier(game, options);
}
