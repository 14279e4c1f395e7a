import { type Button, buttonsOf } from '../buttons.ts';
import { box, contains, middleOf, SCREEN } from '../layout.ts';
import { DAILY_LIMIT, purchasesLeft } from '../rules/shop.ts';
import { WARES, type Ware } from '../species.ts';
import type { Dialog, State } from '../state.ts';
import { GOLD, INK, MIST, type Pen } from './pen.ts';
import { lantern, pearl, toad, ware } from './props.ts';
import { card, keyCap } from './widgets.ts';

const MIDDLE = SCREEN.width / 2;
const PANEL = box(270, 124, 580, 374);
const TITLES = {
  shop: 'Toadflax’s stall',
  confirm: 'Is it a deal?',
  paused: 'Paused',
  won: 'Dawn at last',
  lost: 'The lanterns are out',
};

export function drawDialog(pen: Pen, state: State, dialog: Dialog, time: number): void {
  pen.slab({ x: 0, y: 0, ...SCREEN }, 0, dialog.kind === 'won' ? '#0c092040' : '#0c0920a0');
  if (dialog.kind === 'won') pen.glow(MIDDLE, 124, 620, '#ffb060', 0.9);
  pen.slab(PANEL, 26, pen.shade(124, 498, '#352a63', '#1b1638')).edge('#8f7bd0', 2);
  pen.text(TITLES[dialog.kind], MIDDLE, 166, { size: 30, serif: true });
  if (dialog.kind === 'shop') shop(pen, state, time);
  else if (dialog.kind === 'confirm') offer(pen, state, dialog.ware, time);
  else if (dialog.kind === 'paused') instructions(pen);
  else summary(pen, state);
  for (const button of buttonsOf(state)) {
    if (button.action.type === 'choose') wareCard(pen, state, button, button.action.ware, time);
    else plainButton(pen, state, button);
  }
}

function shop(pen: Pen, state: State, time: number): void {
  const left = purchasesLeft(state);
  const stock =
    left > 0 ? `${left} of ${DAILY_LIMIT} purchases left today` : 'Sold out until tomorrow';
  pen.text(stock, MIDDLE, 200, { size: 15, colour: left > 0 ? MIST : '#ff8f9a' });
  pen.at({ x: 338, y: 208, scale: 1.15 }, () => toad(pen, time));
  pearl(pen, 768, 176, 9);
  pen.text(String(state.profile.pearls), 784, 177, { size: 20, align: 'left' });
}

function wareCard(pen: Pen, state: State, button: Button, kind: Ware, time: number): void {
  const { name, about, pearls } = WARES[kind];
  const { x, y } = middleOf(button.box);
  card(pen, button.box, { hovered: contains(button.box, state.pointer) });
  keyCap(pen, button.keys[0], button.box.x + 16, button.box.y + 16);
  pen.faded(purchasesLeft(state) > 0 && pearls <= state.profile.pearls ? 1 : 0.35, () => {
    pen.at({ x, y: y - 38, scale: 1.25 }, () => ware(pen, kind, time));
    pen.text(name, x, y + 19, { size: 17 });
    pen.text(about, x, y + 40, { size: 12.5, colour: MIST });
    pearl(pen, x - 10, y + 67, 7);
    pen.text(String(pearls), x + 10, y + 68, { size: 18 });
  });
}

function offer(pen: Pen, { profile }: State, kind: Ware, time: number): void {
  const { name, about, pearls } = WARES[kind];
  pen.at({ x: MIDDLE, y: 262, scale: 1.8 }, () => ware(pen, kind, time));
  pen.text(`${name} for ${pearls} of your ${profile.pearls} pearls`, MIDDLE, 352, { size: 20 });
  pen.text(about, MIDDLE, 382, { size: 15, colour: MIST });
}

function instructions(pen: Pen): void {
  const rows = [
    ['Choose a seed', 'a card, or 1 to 5'],
    ['Plant it', 'a plot, or arrows and Space'],
    ['Grow a plant', 'sow the same seed on it'],
    ['Earn glow', 'sweep over fireflies'],
    ['Earn pearls', 'last a wave, or water the pots'],
  ];
  for (const [i, [what, how]] of rows.entries()) {
    pen.text(what, MIDDLE - 50, 226 + i * 36, { size: 17, colour: GOLD, align: 'right' });
    pen.text(how, MIDDLE - 26, 226 + i * 36, { size: 17, align: 'left' });
  }
}

function summary(pen: Pen, { field, profile }: State): void {
  pen.at({ x: MIDDLE, y: 198, scale: 1.7 }, () => lantern(pen, field.light > 0 ? 1 : 0));
  pen.text(String(field.score), MIDDLE, 322, { size: 50, colour: GOLD, serif: true });
  const line = `Wave ${field.wave}  ·  ${field.defeated} pests seen off  ·  best ${profile.best}`;
  pen.text(line, MIDDLE, 372, { size: 16, colour: MIST });
}

function plainButton(pen: Pen, { pointer }: State, { box: area, label = '', keys }: Button): void {
  const { x, y } = middleOf(area);
  const main = keys[0] === 'Enter';
  const hovered = contains(area, pointer);
  if (main) pen.slab(area, 12, pen.shade(area.y, y + 25, hovered ? '#fff3b0' : GOLD, '#f5a94a'));
  else card(pen, area, { hovered });
  pen.text(label, x - 18, y + 1, { size: 18, colour: main ? INK : undefined });
  keyCap(pen, keys[0], x + 58, y);
}
