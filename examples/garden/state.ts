// The whole game is plain data. Kinds are names, not references to the tables in species.ts, and
// nothing is a closure, so a snapshot restores it exactly. Every field is hashed on every tick, so
// whatever drawing can work out from a start time is not stored.
import { COLUMNS, LANES, type Point } from './layout.ts';
import { type PestKind, PLANTS, type PlantKind, type ShotKind, type Ware } from './species.ts';

/** Ticks in a second. Every time and duration in the game is in ticks. */
export const SECOND = 100;
export const FULL_LIGHT = 10;
/** Stands for "not yet" in a time at which something last happened. */
export const LONG_AGO = -10 * SECOND;

export type Mode = 'night' | 'endless';
export type Tool = PlantKind | 'trowel';

export type Plant = { kind: PlantKind; level: number; health: number; actedAt: number };
export type Pest = {
  kind: PestKind;
  id: number;
  x: number;
  /** From 1 down to 0. */
  health: number;
  slowUntil: number;
  hurtAt: number;
};
/** A shot flies from `from` to `to`, unless it is of a kind that hits something on the way. */
export type Shot = { kind: ShotKind; x: number; from: number; to: number; damage: number };
/** `worth` is 0 until it is on its way to the jar. */
export type Firefly = Point & { bornAt: number; worth: number };
export type EffectKind = 'poof' | 'splash' | 'blaze' | 'soil' | 'sparkle' | 'water' | 'snuff';
export type Effect = Point & { kind: EffectKind; bornAt: number };

export type Lane = {
  plants: (Plant | null)[];
  /** Nearest to the lantern first. */
  pests: Pest[];
  shots: Shot[];
  breachedAt: number;
};

/** One round of play. Its `time` stands still while a dialog is open. */
export type Field = {
  mode: Mode;
  time: number;
  glow: number;
  light: number;
  score: number;
  planted: number;
  defeated: number;
  spawned: number;
  wave: number;
  waveAt: number;
  /** Divides the damage that pests take. */
  toughness: number;
  tonicUntil: number;
  lanes: Lane[];
  fireflies: Firefly[];
  effects: Effect[];
};

/** Days are the `dayNumber` of `ctx.clock.local()`. */
export type Pot = { stage: number; wateredOn: number | null };

/** What lasts from one visit to the next. */
export type Profile = {
  pearls: number;
  best: number;
  pots: Pot[];
  /** The last day of a purchase, and how many that day had. */
  boughtOn: number | null;
  bought: number;
};

export type Dialog =
  { kind: 'shop' | 'paused' | 'abandon' | 'won' | 'lost' } | { kind: 'confirm'; ware: Ware };

/** Where the player did something, and at which of the game's ticks. */
export type Press = Point & { tick: number };

export type State = {
  tick: number;
  today: number;
  profile: Profile;
  field: Field;
  tool: Tool;
  /** The mouse, a finger or the plot that the arrow keys have reached. */
  pointer: Point | null;
  /** Whether the press that is going on began on a seed card. */
  dragging: boolean;
  /** The last tap. A finger cannot hover, so what it touched is named for a while. */
  tap: Press | null;
  /** Where the pointer was when a dialog's button was last pressed. */
  dialogPress: Press | null;
  dialog: Dialog | null;
  notice: { text: string; tick: number } | null;
};

/** How each mode begins. `beds` is what stands in the first columns of every lane. */
export const STARTS: Record<Mode, { glow: number; toughness: number; beds: PlantKind[] }> = {
  night: { glow: 100, toughness: 1, beds: [] },
  endless: { glow: 1200, toughness: 1.4, beds: ['glowbell', 'dewcap', 'tuffet', 'emberpod'] },
};

export function newPlant(kind: PlantKind, level: number, time: number): Plant {
  return { kind, level, health: PLANTS[kind].health * level, actedAt: time };
}

export function newField(mode: Mode): Field {
  const { glow, toughness, beds } = STARTS[mode];
  return {
    mode,
    time: 0,
    glow,
    light: FULL_LIGHT,
    score: 0,
    planted: 0,
    defeated: 0,
    spawned: 0,
    wave: 0,
    waveAt: 0,
    toughness,
    tonicUntil: 0,
    lanes: Array.from({ length: LANES }, () => ({
      plants: Array.from({ length: COLUMNS }, (_, i) => (beds[i] ? newPlant(beds[i], 1, 0) : null)),
      pests: [],
      shots: [],
      breachedAt: LONG_AGO,
    })),
    fireflies: [],
    effects: [],
  };
}
