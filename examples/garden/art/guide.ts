// All that teaches the game: the preview under the pointer, hints, banners and notices.
import { TOOLS } from '../buttons.ts';
import {
  BEDS,
  box,
  cardBox,
  columnX,
  contains,
  groundY,
  middleOf,
  type Point,
  plotAt,
  potBox,
  SCREEN,
} from '../layout.ts';
import { priceOf } from '../rules/planting.ts';
import { isThirsty } from '../rules/pots.ts';
import { isLastWave } from '../rules/waves.ts';
import { PLANTS, RANGE } from '../species.ts';
import { type Field, SECOND, type State } from '../state.ts';
import { CREAM, GOLD, type Pen, ROSE } from './pen.ts';
import { drawPlant } from './plants.ts';
import { trowel } from './props.ts';
import { caption, captionHeight } from './widgets.ts';

const MIDDLE = SCREEN.width / 2;
const TIP_Y = BEDS.y + BEDS.height + 4;
const TAP_TIP_TICKS = 3 * SECOND;

export function drawGuide(pen: Pen, state: State, time: number): void {
  preview(pen, state, time);
  banner(pen, state.field);
  const { pointer, tap, tick } = state;
  const looksAt = pointer ?? (tap && tick - tap.tick < TAP_TIP_TICKS ? tap : null);
  if (!toolTip(pen, state, looksAt)) hint(pen, state, time);
  plantTip(pen, state, looksAt);
}

export function drawNotice(pen: Pen, { notice, tick, dialog }: State): void {
  if (!notice) return;
  const left = 2.2 - (tick - notice.tick) / SECOND;
  const bottom = dialog ? 54 : 66 + captionHeight(pen);
  if (left > 0) pen.faded(left * 3, () => caption(pen, notice.text, MIDDLE, bottom, GOLD));
}

function preview(pen: Pen, { pointer, field, tool }: State, time: number): void {
  const plot = plotAt(pointer);
  if (!plot) return;
  const plant = field.lanes[plot.lane].plants[plot.column];
  const price = tool === 'trowel' ? undefined : priceOf(tool, plant);
  const possible = tool === 'trowel' ? !!plant : price !== undefined && price <= field.glow;
  pen.at({ x: columnX(plot.column), y: groundY(plot.lane) }, () => {
    pen.slab(box(-43, -60, 86, 72), 14, '#ffffff10').edge(possible ? '#fff4dcb0' : '#ffffff30', 2);
    if (tool !== 'trowel' && PLANTS[tool].shot && price) {
      for (let x = 50; x <= RANGE; x += 14) pen.dot(x, -20, 1.6, '#fff4dc70');
    }
    if (tool === 'trowel') pen.at({ x: 22, y: -8, scale: 0.7 }, () => trowel(pen));
    else if (!plant) {
      pen.faded(possible ? 0.6 : 0.2, () => drawPlant(pen, tool, { time, kick: 0, level: 1 }));
    }
  });
}

function banner(pen: Pen, field: Field): void {
  const age = (field.time - field.waveAt) / SECOND;
  // The goal stays for as long as the first wave, so that it is there when the pests come.
  if (field.wave <= 1) {
    caption(pen, 'Keep the pests away from the lanterns', MIDDLE, 136 + captionHeight(pen));
  }
  const opening = field.wave === 0;
  const opacity = opening ? 1 : Math.min(age * 4, 3 - age);
  if (opacity <= 0) return;
  const title = isLastWave(field) ? 'The last wave' : `Wave ${field.wave}`;
  pen.faded(opacity, () => {
    pen.context.shadowColor = '#141029';
    pen.context.shadowBlur = 14;
    pen.text(opening ? 'Lantern Garden' : title, MIDDLE, 106, { size: 42, serif: true });
  });
}

/** Names the plant at a point, with the price of growing it if its seed is the chosen one. */
function plantTip(pen: Pen, { field, tool }: State, point: Point | null): void {
  const plot = plotAt(point);
  const plant = plot && field.lanes[plot.lane].plants[plot.column];
  if (!plant) return;
  const { name } = PLANTS[plant.kind];
  const price = tool === 'trowel' ? undefined : priceOf(tool, plant);
  const text = price ? `${name}: grow for ${price}` : name;
  const colour = price && price > field.glow ? ROSE : CREAM;
  caption(pen, text, columnX(plot.column), groundY(plot.lane) - 58, colour);
}

/** Whether there is one at the point. */
function toolTip(pen: Pen, { profile, today }: State, point: Point | null): boolean {
  const tool = TOOLS.findIndex((_, index) => contains(cardBox(index), point));
  const pot = profile.pots.findIndex((_, index) => contains(potBox(index), point));
  if (tool >= 0) {
    const kind = TOOLS[tool];
    const { name, about } =
      kind === 'trowel' ? { name: 'Trowel', about: 'digs a plant up for some glow' } : PLANTS[kind];
    caption(pen, `${name}: ${about}`, middleOf(cardBox(tool)).x, TIP_Y);
  } else if (pot >= 0) {
    const wish = isThirsty(profile.pots[pot], today) ? 'water it once a day' : 'watered for today';
    caption(pen, `Moonflower: ${wish}`, middleOf(potBox(pot)).x, TIP_Y);
  }
  return tool >= 0 || pot >= 0;
}

function hint(pen: Pen, { field, profile, today }: State, time: number): void {
  if (field.wave > 2 || field.mode === 'endless') return;
  const bob = 3 * Math.sin(time * 4);
  const point = (text: string, x: number, y: number): void => {
    pen.polygon([x - 7, y + bob + 14, x + 7, y + bob + 14, x, y + bob + 23], GOLD);
    caption(pen, text, x, y + bob + 14, GOLD);
  };
  const firefly = field.fireflies.find(({ worth }) => worth === 0);
  const hasGlowbell = field.lanes.some(({ plants }) =>
    plants.some((plant) => plant?.kind === 'glowbell'),
  );
  if (field.planted === 0) point('Click or tap a plot to plant', columnX(2), groundY(2) - 40);
  else if (firefly && field.time < 14 * SECOND) point('Catch fireflies', firefly.x, firefly.y - 40);
  else if (!hasGlowbell)
    point('Glowbells bring more fireflies', middleOf(cardBox(1)).x, TIP_Y - 18);
  else if (profile.pots.every((pot) => isThirsty(pot, today))) {
    point('These want water every day', middleOf(potBox(1)).x, TIP_Y - 18);
  }
}
