import { show } from '../format/text.ts';
import { isPlainObject } from '../format/values.ts';

type Modifiers = { shift?: boolean; control?: boolean; alt?: boolean; meta?: boolean };

/** What a player, a script or a peer can send. Events may carry further plain fields. */
export type InputEvent =
  | ({ type: 'keydown' | 'keyup'; code: string; key: string; repeat?: boolean } & Modifiers)
  | ({
      type: 'pointermove' | 'pointerdown' | 'pointerup';
      /** In the game's own screen units. */
      x: number;
      y: number;
      button: number;
      /** Absent for a mouse. */
      pointerType?: string;
      /** Tells fingers apart: the lowest number not in use when the touch began. */
      pointerId?: number;
    } & Modifiers)
  | { type: 'wheel'; x: number; y: number; deltaX: number; deltaY: number }
  | { type: 'text'; text: string }
  | { type: 'focus' | 'blur' | 'close' }
  /** A pad's whole state, sent when it changes. Buttons run from 0 to 1, axes from -1 to 1. */
  | { type: 'gamepad'; index: number; connected: boolean; buttons: number[]; axes: number[] }
  // biome-ignore lint/suspicious/noExplicitAny: its type is the game's own business
  | { type: 'command'; data: any };

// biome-ignore lint/suspicious/noExplicitAny: its type is the game's own business
export type TaskOutcome = { type: 'task'; label: string; value?: any; error?: string };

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
