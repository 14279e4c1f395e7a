import { Mt19937 } from '../../portable/mt19937.ts';
import type { ScriptEvent } from './script.ts';

const USUAL_KEYS = ['ArrowLeft', 'ArrowRight', 'ArrowUp', 'ArrowDown', 'Space', 'Enter'];
// As a string or as a field: `code === 'KeyA'`, `held.KeyA` and `{ KeyA: left }` are all common.
const KEY_CODE =
  /\b(Key[A-Z]|Digit\d|Escape|Tab|Backspace|Delete|(?:Shift|Control|Alt)(?:Left|Right))\b/g;
// `key === 'a'`, `case 'a':`, `held.has('a')` and `held['a']`.
const KEY_CHARACTER = /(?:== |case |has\(|\[)"([a-z\d])"/g;
// One tick in so many has each kind of event.
const TICKS_PER = { key: 6, move: 3, click: 20, wheel: 40 };

/** A restless player: the keys that the game's code names and the usual ones, and the mouse. */
export function* randomInput(
  code: string,
  { width, height }: { width: number; height: number },
  ticks: number,
  seed: number,
): Generator<ScriptEvent> {
  const generator = new Mt19937(seed);
  const below = (range: number): number => generator.next() % Math.max(1, Math.floor(range));
  const keys = [...new Set([...USUAL_KEYS, ...keysNamedIn(code)])];
  const held = new Set<string>();
  let pointer = { x: 0, y: 0, button: 0 };
  let pressed = false;
  for (let tick = 1; tick <= ticks; tick++) {
    if (below(TICKS_PER.key) === 0) {
      const key = keys[below(keys.length)];
      const type = held.delete(key) ? 'keyup' : 'keydown';
      if (type === 'keydown') held.add(key);
      yield { tick, event: { type, code: key, key: characterOf(key) } };
    }
    if (below(TICKS_PER.move) === 0) {
      pointer = { ...pointer, x: below(width), y: below(height) };
      yield { tick, event: { type: 'pointermove', ...pointer } };
    }
    if (below(pressed ? 2 : TICKS_PER.click) === 0) {
      pressed = !pressed;
      if (pressed) pointer = { ...pointer, button: below(5) === 0 ? 2 : 0 };
      yield { tick, event: { type: pressed ? 'pointerdown' : 'pointerup', ...pointer } };
    }
    if (below(TICKS_PER.wheel) === 0) {
      const deltaY = below(2) === 0 ? -100 : 100;
      yield { tick, event: { type: 'wheel', x: pointer.x, y: pointer.y, deltaX: 0, deltaY } };
    }
  }
}

function keysNamedIn(code: string): string[] {
  const named = (pattern: RegExp): string[] => Array.from(code.matchAll(pattern), ([, key]) => key);
  const codeOf = (key: string): string => (/\d/.test(key) ? 'Digit' : 'Key') + key.toUpperCase();
  return [...named(KEY_CODE), ...named(KEY_CHARACTER).map(codeOf)];
}

function characterOf(code: string): string {
  if (code === 'Space') return ' ';
  if (/^(Key|Digit)/.test(code)) return code.slice(-1).toLowerCase();
  return code.replace(/^(Shift|Control|Alt).*/, '$1');
}
