import { type Box, box } from '../layout.ts';
import { CREAM, GOLD, MIST, type Pen } from './pen.ts';

export const GLASS = '#141029b8';

export function card(pen: Pen, area: Box, { chosen = false, hovered = false }): void {
  const top = chosen ? '#5d4a9c' : hovered ? '#4a3d80' : '#372d63';
  pen
    .slab(area, 12, pen.shade(area.y, area.y + area.height, top, '#272049'))
    .edge(chosen ? GOLD : hovered ? MIST : '#524584', chosen ? 3 : 1.5);
}

/** Shows the key that does the same as a press. */
export function keyCap(pen: Pen, code: string, x: number, y: number): void {
  const name = code.replace(/^(Key|Digit)/, '').replace('Escape', 'Esc');
  const width = 9 + 6.5 * name.length;
  pen.slab(box(x - width / 2, y - 8, width, 16), 4, '#1f1940').edge('#ffffff30', 1);
  pen.text(name, x, y + 1, { size: 11, colour: MIST });
}

/** A line of text on a dark lozenge, centred on (x, y). */
export function caption(pen: Pen, text: string, x: number, y: number, colour = CREAM): void {
  const width = pen.widthOf(text, 15) + 28;
  pen.slab(box(x - width / 2, y - 14, width, 28), 14, '#141029e0').edge('#ffffff28', 1);
  pen.text(text, x, y + 1, { size: 15, colour });
}
