// The read-outs along the top, and the tray along the bottom.
import { POT_KEYS, TOOLS } from '../buttons.ts';
import {
  box,
  cardBox,
  contains,
  JAR,
  middleOf,
  PAUSE_BOX,
  potBox,
  SCREEN,
  SHOP_BOX,
} from '../layout.ts';
import { isThirsty } from '../rules/pots.ts';
import { WAVE_TICKS, WAVES_IN_A_NIGHT } from '../rules/waves.ts';
import { PLANTS } from '../species.ts';
import { type Field, FULL_LIGHT, type State } from '../state.ts';
import { CREAM, clamp01, GOLD, MIST, type Pen, ROSE } from './pen.ts';
import { drawPlant } from './plants.ts';
import { droplet, flame, jar, moonflower, pearl, toad, trowel } from './props.ts';
import { card, GLASS, keyCap } from './widgets.ts';

const LABEL = { size: 13, colour: MIST, align: 'left' } as const;

/** `time` is in seconds. */
export function drawHud(pen: Pen, state: State, time: number): void {
  const { field } = state;
  flames(pen, field.light, time);
  progress(pen, field);
  score(pen, field.score);
  pen.slab(PAUSE_BOX, 22, GLASS);
  for (const x of [15, 25]) pen.slab(box(PAUSE_BOX.x + x, 28, 4.5, 16), 2, CREAM);

  pen.at(JAR, () => jar(pen, Math.min(14, Math.ceil(field.glow / 15)), time));
  const amount = { size: field.glow < 1e4 ? 26 : 19, colour: '#f4ffb0', room: 78 };
  pen.text(String(field.glow), 104, 614 - pen.legible(LABEL.size) / 2, amount);
  pen.text('Glow', 104, 616 + pen.legible(26) / 2, { ...LABEL, align: 'center', room: 78 });
  seedCards(pen, state, time);
  pots(pen, state, time);
  stall(pen, state, time);
}

function flames(pen: Pen, light: number, time: number): void {
  const label = pen.widthOf('Lives', LABEL.size);
  pen.slab(box(14, 14, 222 + label, 44), 22, GLASS);
  pen.text('Lives', 30, 37, LABEL);
  for (let i = 0; i < FULL_LIGHT; i++) {
    pen.at({ x: 47 + label + i * 18.5, y: 36 }, () =>
      flame(pen, i < light, 1.6 * Math.sin(time * 6 + i * 2)),
    );
  }
}

function score(pen: Pen, points: number): void {
  const room = pen.legible(20) * 3.6;
  const width = pen.widthOf('Score', LABEL.size) + room + 40;
  pen.slab(box(1052 - width, 14, width, 44), 22, GLASS);
  pen.text('Score', 1068 - width, 37, LABEL);
  pen.text(String(points), 1036, 37, { size: 20, align: 'right', room });
}

function progress(pen: Pen, { mode, wave, time, waveAt }: Field): void {
  const middle = SCREEN.width / 2;
  const part = wave === 0 ? 0 : clamp01((time - waveAt) / WAVE_TICKS);
  const night = mode === 'night';
  const done = night ? Math.max(0, wave - 1 + part) / WAVES_IN_A_NIGHT : part;
  const count = night ? `Wave ${wave} of ${WAVES_IN_A_NIGHT}` : `Endless · wave ${wave}`;
  const extra = pen.legible(15) - 15;
  const reach = 92 + 3 * extra;
  const barY = 47 + extra / 2;
  pen.slab(box(middle - reach - 28, 14 - extra / 2, 2 * reach + 56, 44 + extra), 22, GLASS);
  pen.text(wave === 0 ? 'Dusk' : count, middle, 31, { size: 15, room: 2 * reach + 24 });
  pen.line([middle - reach, barY, middle + reach, barY], '#ffffff28', 4);
  pen.line([middle - reach, barY, middle - reach + 2 * reach * done, barY], GOLD, 4);
}

function seedCards(pen: Pen, { tool, pointer, field }: State, time: number): void {
  // The picture gives way to a price that has grown.
  const extra = pen.legible(14) - 14;
  for (const [index, kind] of TOOLS.entries()) {
    const area = cardBox(index);
    const { x, y } = middleOf(area);
    const cost = kind === 'trowel' ? 0 : PLANTS[kind].cost;
    const affordable = cost <= field.glow;
    card(pen, area, { chosen: kind === tool, hovered: contains(area, pointer) });
    pen.at({ x, y: y + 15 - 0.55 * extra, scale: 0.82 - 0.007 * extra }, () => {
      if (kind === 'trowel') trowel(pen);
      else drawPlant(pen, kind, { time: time + index, kick: 0, level: 1 });
    });
    if (!affordable) pen.slab(area, 12, '#1b1638a0');
    const priceY = y + 29 - extra / 3;
    if (cost > 0)
      pen.dot(x - 15 - 0.6 * extra, priceY - 1, 3.5, affordable ? '#e4ff7a' : '#ffffff30');
    const colour = affordable ? CREAM : ROSE;
    pen.text(cost > 0 ? String(cost) : 'Dig', x + (cost > 0 ? 4 : 0), priceY, { size: 14, colour });
    keyCap(pen, String(index + 1), area.x + 14, area.y + 14);
  }
}

function pots(pen: Pen, { profile, today }: State, time: number): void {
  pen.slab(box(746, 634, 204, 7), 3, '#7a5548').edge();
  for (const [index, pot] of profile.pots.entries()) {
    const { x } = middleOf(potBox(index));
    const thirsty = isThirsty(pot, today);
    pen.at({ x, y: 634 }, () => moonflower(pen, pot.stage, thirsty, time + index));
    if (!thirsty) continue;
    pen.at({ x: x - 16, y: 586 + 2.5 * Math.sin(time * 4 + index) }, () => droplet(pen));
    keyCap(pen, POT_KEYS[index], x, 648);
  }
}

function stall(pen: Pen, { profile, pointer }: State, time: number): void {
  const { x, y } = SHOP_BOX;
  card(pen, SHOP_BOX, { hovered: contains(SHOP_BOX, pointer) });
  const extra = pen.legible(15) - 15;
  const seat = { x: x + 42 - 0.85 * extra, y: y + 66, scale: 0.92 - 0.013 * extra };
  pen.at(seat, () => toad(pen, time));
  pen.text('Shop', x + 102 - 0.6 * extra, y + 28 - extra / 3, { size: 17, room: 84 });
  const count = { x: x + 99 - 1.2 * extra, y: y + 54 + extra / 4 };
  pearl(pen, count.x - 11 - extra / 6, count.y - 1, 6 + extra / 6);
  const room = x + SHOP_BOX.width - 4 - count.x;
  pen.text(String(profile.pearls), count.x, count.y, { size: 15, align: 'left', room });
  keyCap(pen, 'S', x + 14, y + 14);
}
