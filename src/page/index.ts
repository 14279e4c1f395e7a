// The types of `retick/page`: the script that records the page that it is the first script of.

/** Something from outside that is about to be stored. */
export type OutsideAnswer = {
  /** Its source, such as `storage.local` or `network`. */
  kind: string;
  /** Such as the key or the URL. */
  name: string;
  /** Plain data. */
  value: unknown;
};

/** What the script puts in `window.retick`. */
export interface PageRecording {
  /** True if this page is being replayed. The other members then do nothing. */
  readonly replaying: boolean;
  /** The play so far as a whole file, once the task under way is over. Recording goes on. */
  bytes(): Promise<Uint8Array<ArrayBuffer>>;
  /** Ends the recording and gives the file. The game plays on. */
  stop(): Promise<Uint8Array<ArrayBuffer>>;
  /** Calls `handler` for the first uncaught error or rejection, with a file that ends there. */
  onError(handler: (bytes: Uint8Array<ArrayBuffer>, error: unknown) => void): void;
  /** `hook` returns what to store in place of a value. The game still gets the real one. */
  redact(hook: (answer: OutsideAnswer) => unknown): void;
}

declare global {
  var retick: PageRecording;
}
