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
  /** A real key, by its `KeyboardEvent.key`, such as `a` or `ArrowLeft`. */
  key(action: 'down' | 'up' | 'press', key: string): Promise<void>;
  /** Moves the real mouse to a point of the viewport, and then works its left button. */
  mouse(action: 'move' | 'down' | 'up' | 'click', x: number, y: number): Promise<void>;
  /** As PNG. */
  screenshot(): Promise<Uint8Array>;
  /** Ends all of the browser's processes, even if the page hangs. */
  close(): Promise<void>;
}

/** What differs between the two protocols. */
export interface Driver extends Pick<Browser, 'open' | 'screenshot'> {
  /** Awaits an expression whose value is a string. */
  evaluate(expression: string): Promise<string>;
  key(action: 'down' | 'up', key: string): Promise<void>;
  moveMouse(x: number, y: number): Promise<void>;
  button(action: 'down' | 'up'): Promise<void>;
}

export const VIEWPORT = { width: 1280, height: 900 };
