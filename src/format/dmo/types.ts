export type DmoMarker = { name: string; tick: number };

export type DmoHeader = {
  /** From 2 to 6. */
  version: number;
  seed: number;
  /** Seconds since 1970, UTC, from version 4. A BigInt only where a number would not be exact. */
  startTime: number | bigint | null;
  /** The recorder's local time minus UTC, in seconds, from version 5. */
  tzOffset: number | null;
  productVersion: string;
  markers: DmoMarker[];
  lengthTicks: number;
};

/** Every `data` is hex, two digits a byte. */
type Payload =
  | { op: 'mouseDelta'; dx: number; dy: number; x?: number; y?: number }
  | { op: 'mouseButton'; down: boolean; button: number }
  | { op: 'mousePosition'; x: number; y: number }
  | { op: 'activate'; active: boolean }
  | { op: 'size'; minimized: boolean }
  | { op: 'keyDown' | 'keyUp'; key: number }
  | { op: 'keyChar'; wide: boolean; char: number }
  | { op: 'close' | 'mouseEnter' | 'mouseExit' | 'loadingComplete' | 'idle' }
  | { op: 'registrySubkeys'; ok: boolean; keys?: string[] }
  | { op: 'registryRead'; ok: boolean; type?: number; data?: string }
  | { op: 'registryWrite' | 'registryErase' | 'fileWrite'; ok: boolean }
  | { op: 'fileExists'; exists: boolean }
  | { op: 'fileRead'; ok: boolean; data?: string }
  | { op: 'httpResult'; id: number; result: number; data: string }
  | { op: 'sync'; data: string }
  | { op: 'assertString' | 'keyText'; text: string }
  | { op: 'assertInt'; value: number }
  | { op: 'mouseWheel'; delta: number }
  | { op: 'handleComplete'; id: number }
  | { op: 'videoData'; windowed: boolean; refreshRate: number };

/** The reader works out `bit`, and `x` and `y` of a `mouseDelta`. The writer ignores them. */
export type DmoCommand = { bit?: number; tick: number } & Payload;

export type Dmo = {
  header: DmoHeader;
  /** The byte at which the commands begin. */
  streamOffset: number;
  /** How many bits they take, without the last byte's padding. */
  streamBits: number;
  commands: DmoCommand[];
  /** Oddities that a reader may pass over, and that `writeDmo` would not write again. */
  warnings: string[];
};
