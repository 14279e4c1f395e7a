// What can be pressed just now. The controls, the drawing and the bot all go by this one list.
import { type Box, box, cardBox, PAUSE_BOX, potBox, SHOP_BOX } from './layout.ts';
import { PLANT_KINDS, WARE_KINDS, type Ware } from './species.ts';
import type { Mode, State, Tool } from './state.ts';

export type Action =
  | { type: 'tool'; tool: Tool }
  | { type: 'water'; pot: number }
  | { type: 'open'; dialog: 'shop' | 'paused' | 'abandon' }
  | { type: 'choose' | 'buy'; ware: Ware }
  | { type: 'start'; mode: Mode }
  | { type: 'close' };

/** `keys` are key codes. A button with a `label` is drawn as a plain one, with its first key. */
export type Button = { action: Action; box: Box; keys: string[]; label?: string };

export const TOOLS: Tool[] = [...PLANT_KINDS, 'trowel'];
export const POT_KEYS = ['KeyQ', 'KeyW', 'KeyE'];

const LEFT = box(246, 500, 300, 80);
const MIDDLE = box(410, 500, 300, 80);
const RIGHT = box(574, 500, 300, 80);

const digit = (index: number): string[] => [`Digit${index + 1}`, `Numpad${index + 1}`];

const IN_PLAY: Button[] = [
  ...TOOLS.map(
    (tool, i): Button => ({ action: { type: 'tool', tool }, box: cardBox(i), keys: digit(i) }),
  ),
  ...POT_KEYS.map(
    (key, pot): Button => ({ action: { type: 'water', pot }, box: potBox(pot), keys: [key] }),
  ),
  { action: { type: 'open', dialog: 'shop' }, box: SHOP_BOX, keys: ['KeyS'] },
  { action: { type: 'open', dialog: 'paused' }, box: PAUSE_BOX, keys: ['KeyP', 'Escape'] },
];

const IN_SHOP: Button[] = [
  ...WARE_KINDS.map(
    (ware, i): Button => ({
      action: { type: 'choose', ware },
      box: box(190, 186 + i * 102, 740, 92),
      keys: digit(i),
    }),
  ),
  { action: { type: 'close' }, box: MIDDLE, keys: ['Escape', 'KeyS'], label: 'Leave' },
];

export function buttonsOf({ dialog, field }: State): Button[] {
  const accept = ['Enter', 'Space'];
  const otherMode: Button = {
    action: { type: 'start', mode: field.mode === 'night' ? 'endless' : 'night' },
    box: LEFT,
    keys: ['KeyM'],
    label: field.mode === 'night' ? 'Endless' : 'One night',
  };
  switch (dialog?.kind) {
    case undefined:
      return IN_PLAY;
    case 'shop':
      return IN_SHOP;
    case 'confirm':
      return [
        { action: { type: 'open', dialog: 'shop' }, box: LEFT, keys: ['Escape'], label: 'Not now' },
        { action: { type: 'buy', ware: dialog.ware }, box: RIGHT, keys: accept, label: 'Buy it' },
      ];
    case 'abandon':
      // The safe answer lies where the question was asked, and has the keys that come by habit.
      return [
        { ...otherMode, box: RIGHT, keys: ['KeyY'], label: 'Give it up' },
        { action: { type: 'close' }, box: LEFT, keys: [...accept, 'Escape'], label: 'Play on' },
      ];
    case 'paused':
      return [
        { ...otherMode, action: { type: 'open', dialog: 'abandon' } },
        {
          action: { type: 'close' },
          box: RIGHT,
          keys: [...accept, 'KeyP', 'Escape'],
          label: 'Resume',
        },
      ];
    default:
      return [
        otherMode,
        {
          action: { type: 'start', mode: field.mode },
          box: RIGHT,
          keys: ['Enter'],
          label: 'Again',
        },
      ];
  }
}
