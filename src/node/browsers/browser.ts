export type LaunchOptions = {
  /** Adds to this process's environment, such as `TZ`. */
  env?: Record<string, string>;
  /** Firefox on Linux has WebGL only with a display, so this starts a virtual one if it can. */
  webgl?: boolean;
};

/** One page in a browser with an empty profile, the same for every engine. */
export interface Browser {
  /** Resolves when the page has loaded. */
  open(url: string): Promise<void>;
  /** Awaits an expression in the page, and gives its value as JSON would. */
  evaluate<Value = unknown>(expression: string): Promise<Value>;
  setViewport(size: { width: number; height: number }): Promise<void>;
  /** The viewport as a PNG file. */
  screenshot(): Promise<Uint8Array>;
  /** Ends all of the browser's processes, even if the page hangs. */
  close(): Promise<void>;
}

/** What differs between the two protocols. */
export interface BrowserDriver extends Pick<Browser, 'open' | 'setViewport' | 'screenshot'> {
  /** Awaits an expression whose value is a string. */
  evaluate(expression: string): Promise<string>;
}

export const VIEWPORT = { width: 1280, height: 900 };
