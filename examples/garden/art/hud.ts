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
import { CREAM, clamp01, GOLD, MIST, type Pen } from './pen.ts';
import { drawPlant } from './plants.ts';
import { droplet, flame, jar, moonflower, pearl, toad, trowel } from './props.ts';
import { card, GLASS, keyCap } from './widgets.ts';

/** `time` is in seconds. */
export function drawHud(pen: Pen, state: State, time: number): void {
  const { field } = state;
  flames(pen, field.light, time);
  progress(pen, field);
  pen.slab(box(912, 14, 140, 44), 22, GLASS);
  pen.text('SCORE', 930, 37, { size: 10, colour: MIST, align: 'left' });
  pen.text(String(field.score), 1036, 37, { size: field.score < 1e5 ? 20 : 16, align: 'right' });
  pen.slab(PAUSE_BOX, 22, GLASS);
  for (const x of [15, 25]) pen.slab(box(PAUSE_BOX.x + x, 28, 4.5, 16), 2, CREAM);

  pen.at(JAR, () => jar(pen, Math.min(14, Math.ceil(field.glow / 15)), time));
  pen.text(String(field.glow), 104, 608, { size: field.glow < 1e4 ? 26 : 19, colour: '#f4ffb0' });
  pen.text('GLOW', 104, 631, { size: 11, colour: MIST });
  seedCards(pen, state, time);
  pots(pen, state, time);
  stall(pen, state, time);
}

function flames(pen: Pen, light: number, time: number): void {
  pen.slab(box(14, 14, 216, 44), 22, GLASS);
  for (let i = 0; i < FULL_LIGHT; i++) {
    pen.at({ x: 39 + i * 18.5, y: 36 }, () =>
      flame(pen, i < light, 1.6 * Math.sin(time * 6 + i * 2)),
    );
  }
}

function progress(pen: Pen, { mode, wave, time, waveAt }: Field): void {
  const middle = SCREEN.width / 2;
  const part = wave === 0 ? 0 : clamp01((time - waveAt) / WAVE_TICKS);
  const night = mode === 'night';
  const done = night ? Math.max(0, wave - 1 + part) / WAVES_IN_A_NIGHT : part;
  const count = night ? `Wave ${wave} of ${WAVES_IN_A_NIGHT}` : `Endless · wave ${wave}`;
  pen.slab(box(middle - 120, 14, 240, 44), 22, GLASS);
  pen.text(wave === 0 ? 'Dusk' : count, middle, 31, { size: 15 });
  pen.line([middle - 92, 47, middle + 92, 47], '#ffffff28', 4);
  pen.line([middle - 92, 47, middle - 92 + 184 * done, 47], GOLD, 4);
}

function seedCards(pen: Pen, { tool, pointer, field }: State, time: number): void {
  for (const [index, kind] of TOOLS.entries()) {
    const area = cardBox(index);
    const { x, y } = middleOf(area);
    const cost = kind === 'trowel' ? 0 : PLANTS[kind].cost;
    const affordable = cost <= field.glow;
    card(pen, area, { chosen: kind === tool, hovered: contains(area, pointer) });
    pen.at({ x, y: y + 15, scale: 0.82 }, () => {
      if (kind === 'trowel') trowel(pen);
      else drawPlant(pen, kind, { time: time + index, kick: 0, level: 1 });
    });
    if (!affordable) pen.slab(area, 12, '#1b1638a0');
    if (cost > 0) pen.dot(x - 15, y + 28, 3.5, affordable ? '#e4ff7a' : '#ffffff30');
    const colour = affordable ? CREAM : '#ff8f9a';
    pen.text(cost > 0 ? String(cost) : 'Dig', x + (cost > 0 ? 4 : 0), y + 29, { size: 14, colour });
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
  pen.at({ x: x + 42, y: y + 66, scale: 0.92 }, () => toad(pen, time));
  pen.text('Shop', x + 102, y + 28, { size: 17 });
  pearl(pen, x + 88, y + 53, 6);
  pen.text(String(profile.pearls), x + 99, y + 54, { size: 15, align: 'left' });
  keyCap(pen, 'S', x + 14, y + 14);
}
