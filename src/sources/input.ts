import { show } from '../format/text.ts';
import { isPlainObject } from '../format/values.ts';

/** The modifier keys that were down. One that was not is absent. */
export type Modifiers = {
  /** Shift. */
  shift?: boolean;
  /** Ctrl. */
  control?: boolean;
  /** Alt, or Option on a Mac. */
  alt?: boolean;
  /** The Windows key, or Command on a Mac. */
  meta?: boolean;
};

/** What a player, a script or a peer can send. Events may carry further plain fields. */
export type InputEvent =
  | ({
      /** A key went down or came up. */
      type: 'keydown' | 'keyup';
      /** The key's place on the keyboard, such as `KeyA` or `Space`. */
      code: string;
      /** What it means in the player's layout, such as `a` or `Enter`. */
      key: string;
      /** Only a demo's held keys repeat. */
      repeat?: boolean;
    } & Modifiers)
  | ({
      /** A mouse, a finger or a pen moved, went down or came up. */
      type: 'pointermove' | 'pointerdown' | 'pointerup';
      /** From the left, in the game's own screen units. */
      x: number;
      /** From the top, in the same units. */
      y: number;
      /** 0 is the main button, 1 the middle one and 2 the other. */
      button: number;
      /** Absent for a mouse. */
      pointerType?: string;
      /** Tells fingers apart: the lowest number not in use when the touch began. */
      pointerId?: number;
    } & Modifiers)
  | {
      /** The wheel turned, or a touchpad scrolled. */
      type: 'wheel';
      /** Where the pointer is, from the left. */
      x: number;
      /** Where the pointer is, from the top. */
      y: number;
      /** Pixels to the right. */
      deltaX: number;
      /** Pixels down. */
      deltaY: number;
    }
  | {
      /** Something was typed. */
      type: 'text';
      /** What it was. */
      text: string;
    }
  | {
      /** The window got or lost the focus, or the game is about to end. */
      type: 'focus' | 'blur' | 'close';
    }
  | {
      /** A pad's whole state, sent when it changes. */
      type: 'gamepad';
      /** Which pad, from 0. */
      index: number;
      /** False once it has been unplugged. */
      connected: boolean;
      /** Each from 0 to 1. */
      buttons: number[];
      /** Each from -1 to 1. */
      axes: number[];
    }
  | {
      /** An input of the game's own, such as a lockstep order. */
      type: 'command';
      /** Any plain data. */
      // biome-ignore lint/suspicious/noExplicitAny: its type is the game's own business
      data: any;
    };

/** What came of a `ctx.task`. */
export type TaskOutcome = {
  /** Only retick sends it. */
  type: 'task';
  /** The label that the task was started with. */
  label: string;
  /** What its body gave, unless that failed. */
  // biome-ignore lint/suspicious/noExplicitAny: its type is the game's own business
  value?: any;
  /** The message of what its body threw. */
  error?: string;
};

/** An item of `ctx.inputs`. */
export type Input = InputEvent | TaskOutcome;

const RULES = {
  'a string': (value: unknown) => typeof value === 'string',
  'a number': Number.isFinite,
  'a list of numbers': (value: unknown) => Array.isArray(value) && value.every(Number.isFinite),
};
type Rules = Record<string, keyof typeof RULES>;

const KEY: Rules = { code: 'a string', key: 'a string' };
const POINTER: Rules = { x: 'a number', y: 'a number', button: 'a number' };
/** For each type, the fields that are checked if present, and how many of the first must be. */
const TYPES = new Map<unknown, [fields: Rules, required: number]>([
  ['keydown', [KEY, 1]],
  ['keyup', [KEY, 1]],
  ['pointermove', [POINTER, 2]],
  ['pointerdown', [POINTER, 2]],
  ['pointerup', [POINTER, 2]],
  ['wheel', [{ x: 'a number', y: 'a number', deltaX: 'a number', deltaY: 'a number' }, 0]],
  ['text', [{ text: 'a string' }, 1]],
  ['focus', [{}, 0]],
  ['blur', [{}, 0]],
  ['close', [{}, 0]],
  ['gamepad', [{ index: 'a number', buttons: 'a list of numbers', axes: 'a list of numbers' }, 0]],
  ['command', [{}, 0]],
]);

const INPUT_TYPES = [...TYPES.keys()] as InputEvent['type'][];

/** Says what is wrong with an event, if anything. The same check guards writing and reading. */
export function inputProblem(event: unknown): string | undefined {
  if (!isPlainObject(event)) return `an input must be a plain object, not ${show(event, 60)}`;
  const known = TYPES.get(event.type);
  if (!known) {
    return `the input type ${show(event.type, 60)} is not one of ${INPUT_TYPES.join(', ')}`;
  }
  let required = known[1];
  for (const field in known[0]) {
    const rule = known[0][field];
    const value = event[field];
    if ((required-- > 0 || value !== undefined) && !RULES[rule](value)) {
      return `"${field}" of a ${event.type} input must be ${rule}, not ${show(value, 60)}`;
    }
  }
  return undefined;
}

export function isTaskOutcome(event: unknown): event is TaskOutcome {
  return isPlainObject(event) && event.type === 'task' && typeof event.label === 'string';
}

/** Key order counts in the hash of a game that keeps its inputs, and a JSON tool may change it. */
export function inUsualOrder(event: InputEvent): InputEvent {
  const usual = ['type', ...Object.keys(TYPES.get(event.type)?.[0] ?? {})];
  const keys = [...usual.filter((key) => key in event), ...Object.keys(event).sort()];
  return Object.fromEntries(keys.map((key) => [key, Reflect.get(event, key)])) as InputEvent;
}
