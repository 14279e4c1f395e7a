import { type Box, box, SCREEN } from '../layout.ts';
import { CREAM, GOLD, MIST, type Pen } from './pen.ts';

export const GLASS = '#141029b8';
/** Larger key caps would hide what they label, on a display that is most likely a phone's. */
const LARGEST_KEY_CAP = 18;

export function card(pen: Pen, area: Box, { chosen = false, hovered = false }): void {
  const top = chosen ? '#5d4a9c' : hovered ? '#4a3d80' : '#372d63';
  pen
    .slab(area, 12, pen.shade(area.y, area.y + area.height, top, '#272049'))
    .edge(chosen ? GOLD : hovered ? MIST : '#524584', chosen ? 3 : 1.5);
}

export function showsKeys(pen: Pen): boolean {
  return pen.leastTextSize <= LARGEST_KEY_CAP;
}

/** Shows the key that does the same as a press. */
export function keyCap(pen: Pen, code: string, x: number, y: number, size = 11): void {
  if (!showsKeys(pen)) return;
  const name = code.replace(/^(Key|Digit)/, '').replace('Escape', 'Esc');
  const [width, height] = [pen.widthOf(name, size) + 9, pen.legible(size) + 5];
  pen.slab(box(x - width / 2, y - height / 2, width, height), 4, '#1f1940').edge('#ffffff30', 1);
  pen.text(name, x, y + 1, { size, colour: MIST });
}

export function captionHeight(pen: Pen): number {
  return pen.legible(15) + 13;
}

/** A line of text on a dark lozenge that stands on (x, bottom), or as near as the screen allows. */
export function caption(pen: Pen, text: string, x: number, bottom: number, colour = CREAM): void {
  const width = Math.min(SCREEN.width, pen.widthOf(text, 15) + 28);
  const height = captionHeight(pen);
  const left = Math.max(0, Math.min(SCREEN.width - width, x - width / 2));
  const top = Math.max(0, bottom - height);
  pen.slab(box(left, top, width, height), height / 2, '#141029e0').edge('#ffffff28', 1);
  pen.text(text, left + width / 2, top + height / 2 + 1, { size: 15, colour, room: width - 20 });
}
