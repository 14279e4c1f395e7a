/** A named tick. */
export type DmoMarker = {
  /** As the game wrote it. */
  name: string;
  /** From 0. */
  tick: number;
};

/** What a demo says about itself. */
export type DmoHeader = {
  /** From 2 to 6. */
  version: number;
  /** What the game's generator starts from. */
  seed: number;
  /** Seconds since 1970, UTC, from version 4. A BigInt only where a number would not be exact. */
  startTime: number | bigint | null;
  /** The recorder's local time minus UTC, in seconds, from version 5. */
  tzOffset: number | null;
  /** The game's own version, which may be empty. */
  productVersion: string;
  /** Named ticks. */
  markers: DmoMarker[];
  /** How long it says that it is. Commands may come later. */
  lengthTicks: number;
};

/** Each kind of command, by its `op`. docs/dmo.md describes the fields. Every `data` is hex. */
export type DmoPayload =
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
export type DmoCommand = {
  /** Where it begins in the stream of commands. */
  bit?: number;
  /** How many updates came before it. */
  tick: number;
} & DmoPayload;

/** A whole demo. */
export type Dmo = {
  /** All that comes before the commands. */
  header: DmoHeader;
  /** The byte at which the commands begin. */
  streamOffset: number;
  /** How many bits they take, without the last byte's padding. */
  streamBits: number;
  /** In order of their ticks. */
  commands: DmoCommand[];
  /** Oddities that a reader may pass over, and that `writeDmo` would not write again. */
  warnings: string[];
};
