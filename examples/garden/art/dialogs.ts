import { type Button, buttonsOf } from '../buttons.ts';
import { box, contains, middleOf, SCREEN } from '../layout.ts';
import { DAILY_LIMIT, purchasesLeft, whyNotSold } from '../rules/shop.ts';
import { WARES, type Ware } from '../species.ts';
import type { Dialog, State } from '../state.ts';
import { GOLD, INK, MIST, type Pen, ROSE } from './pen.ts';
import { lantern, pearl, toad, ware } from './props.ts';
import { card, keyCap, showsKeys } from './widgets.ts';

const MIDDLE = SCREEN.width / 2;
// Large enough for its text on a phone, since the buttons on it are the same on every display.
const PANEL = box(140, 60, 840, 540);
const LINE = { size: 24, room: PANEL.width - 40 };
const TITLES = {
  shop: 'Toadflax’s stall',
  confirm: 'Is it a deal?',
  paused: 'Paused',
  abandon: 'Give up this round?',
  won: 'Dawn at last',
  lost: 'The lanterns are out',
};

export function drawDialog(pen: Pen, state: State, dialog: Dialog, time: number): void {
  pen.slab({ x: 0, y: 0, ...SCREEN }, 0, dialog.kind === 'won' ? '#0c092040' : '#0c0920a0');
  if (dialog.kind === 'won') pen.glow(MIDDLE, PANEL.y, 620, '#ffb060', 0.9);
  pen
    .slab(PANEL, 26, pen.shade(PANEL.y, PANEL.y + PANEL.height, '#352a63', '#1b1638'))
    .edge('#8f7bd0', 2);
  pen.text(TITLES[dialog.kind], MIDDLE, 108, { size: 42, serif: true });
  if (dialog.kind === 'shop') shop(pen, state, time);
  else if (dialog.kind === 'confirm') offer(pen, state, dialog.ware, time);
  else if (dialog.kind === 'paused') instructions(pen);
  else if (dialog.kind === 'abandon') warning(pen, state);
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
  pen.text(stock, MIDDLE, 158, { size: 20, colour: left > 0 ? MIST : ROSE });
  pen.at({ x: 240, y: 166, scale: 1.5 }, () => toad(pen, time));
  pearls(pen, state.profile.pearls, 860, 120);
}

function pearls(pen: Pen, count: number, x: number, y: number): void {
  pearl(pen, x, y, 11);
  pen.text(String(count), x + 18, y + 1, { size: 26, align: 'left', room: 90 });
}

function wareCard(pen: Pen, state: State, button: Button, kind: Ware, time: number): void {
  const { name, about, pearls: price } = WARES[kind];
  const left = button.box.x;
  const { y } = middleOf(button.box);
  const why = whyNotSold(state, kind);
  card(pen, button.box, { hovered: contains(button.box, state.pointer) });
  keyCap(pen, button.keys[0], left + 20, y - 26, 14);
  const gap = pen.legible(26) * 0.56;
  pen.faded(why ? 0.45 : 1, () => {
    pen.at({ x: left + 76, y, scale: 1.25 }, () => ware(pen, kind, time));
    pen.text(name, left + 140, y - gap, { size: 26, align: 'left' });
    pearls(pen, price, 860, y);
  });
  const detail = { size: 20, colour: why ? ROSE : MIST, align: 'left', room: 510 } as const;
  pen.text(why ?? about, left + 140, y + gap + 2, detail);
}

function offer(pen: Pen, { profile }: State, kind: Ware, time: number): void {
  const { name, about, pearls: price } = WARES[kind];
  pen.at({ x: MIDDLE, y: 250, scale: 2.6 }, () => ware(pen, kind, time));
  pen.text(`${name} for ${price} of your ${profile.pearls} pearls`, MIDDLE, 386, LINE);
  pen.text(about, MIDDLE, 434, { ...LINE, colour: MIST });
}

function instructions(pen: Pen): void {
  const rows = [
    ['Choose a seed', 'a card, or 1 to 5'],
    ['Plant it', 'a plot, or arrows and Space'],
    ['Grow a plant', 'sow the same seed on it'],
    ['Earn glow', 'sweep over fireflies'],
    ['Earn pearls', 'last a wave, or water the pots'],
    ['Lose a life', 'a pest reaches a lantern'],
  ];
  for (const [i, [what, how]] of rows.entries()) {
    const y = 186 + i * 52;
    pen.text(what, 424, y, { ...LINE, colour: GOLD, align: 'right', room: 270 });
    pen.text(how, 450, y, { ...LINE, align: 'left', room: 516 });
  }
}

function warning(pen: Pen, { field }: State): void {
  const next = field.mode === 'night' ? 'Endless play' : 'A night';
  pen.at({ x: MIDDLE, y: 176, scale: 3 }, () => lantern(pen, 0.3));
  pen.text(`${next} starts with a new garden.`, MIDDLE, 386, LINE);
  pen.text('You lose your plants, glow and score.', MIDDLE, 434, { ...LINE, colour: ROSE });
}

function summary(pen: Pen, { field, profile }: State): void {
  pen.at({ x: MIDDLE, y: 166, scale: 2.6 }, () => lantern(pen, field.light > 0 ? 1 : 0));
  pen.text(String(field.score), MIDDLE, 354, { size: 68, colour: GOLD, serif: true });
  const line = `Wave ${field.wave}  ·  ${field.defeated} pests seen off  ·  best ${profile.best}`;
  pen.text(line, MIDDLE, 434, { ...LINE, colour: MIST });
}

function plainButton(pen: Pen, { pointer }: State, { box: area, label = '', keys }: Button): void {
  const { x, y } = middleOf(area);
  const main = keys[0] === 'Enter';
  const hovered = contains(area, pointer);
  const bottom = area.y + area.height;
  if (main) pen.slab(area, 12, pen.shade(area.y, bottom, hovered ? '#fff3b0' : GOLD, '#f5a94a'));
  else card(pen, area, { hovered });
  pen.text(label, showsKeys(pen) ? x - 26 : x, y + 1, { size: 26, colour: main ? INK : undefined });
  keyCap(pen, keys[0], x + 96, y, 14);
}
