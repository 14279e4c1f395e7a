// Drawing reads the state and changes nothing, so it may run at any rate, or never.
import type { View } from 'retick';
import { columnX, groundY, LANTERN_X, SCREEN } from '../layout.ts';
import { PESTS, PLANTS } from '../species.ts';
import { type Field, FULL_LIGHT, type Pest, type Plant, SECOND, type State } from '../state.ts';
import { backdropFor } from './backdrop.ts';
import { drawDialog } from './dialogs.ts';
import { drawEffect, drawFirefly, drawShot } from './effects.ts';
import { drawGuide, drawNotice } from './guide.ts';
import { drawHud } from './hud.ts';
import { clamp01, GOLD, INK, Pen, ROSE, scatter } from './pen.ts';
import { drawPest, type Tint } from './pests.ts';
import { drawPlant } from './plants.ts';
import { lantern } from './props.ts';

const MOST_PIXELS_ACROSS = 2880;
/** In CSS pixels. */
const LEGIBLE_TEXT = 12;
/** The most, in screen units, that the layout has room for. */
const MOST_ENLARGED_TEXT = 36;

export function drawScene(state: State, { canvas, context, alpha }: View): void {
  const { field, dialog } = state;
  const seconds = (state.tick + alpha) / SECOND;
  const fieldAlpha = dialog ? 0 : alpha;
  const time = field.time + fieldAlpha;
  const cssWidth = canvas.getBoundingClientRect().width;
  fitToDisplay(canvas, cssWidth);
  context.save();
  context.drawImage(backdropFor(canvas), 0, 0);
  // From here on, all is in screen units.
  context.scale(canvas.width / SCREEN.width, canvas.height / SCREEN.height);
  const pen = new Pen(context, leastTextSize(cssWidth));
  for (const lane of field.lanes.keys()) drawLane(pen, field, lane, fieldAlpha);
  drawHud(pen, state, seconds);
  for (const effect of field.effects) drawEffect(pen, effect, time);
  for (const firefly of field.fireflies) drawFirefly(pen, firefly, time);
  if (dialog) drawDialog(pen, state, dialog, seconds);
  else drawGuide(pen, state, seconds);
  drawNotice(pen, state);
  context.restore();
}

/** Gives the canvas a pixel for each of the display's. Its size on the page must come from CSS. */
function fitToDisplay(canvas: HTMLCanvasElement, cssWidth: number): void {
  const shown = cssWidth * (globalThis.devicePixelRatio ?? 1);
  const width = Math.min(MOST_PIXELS_ACROSS, Math.round(shown));
  if (width === 0 || width === canvas.width) return;
  canvas.width = width;
  canvas.height = Math.round((width * SCREEN.height) / SCREEN.width);
}

/** On a small display the text grows. Only the picture changes: nothing that can be pressed moves. */
function leastTextSize(cssWidth: number): number {
  return cssWidth > 0 ? Math.min(MOST_ENLARGED_TEXT, (LEGIBLE_TEXT * SCREEN.width) / cssWidth) : 0;
}

function drawLane(pen: Pen, field: Field, index: number, alpha: number): void {
  const { plants, pests, shots, breachedAt } = field.lanes[index];
  const ground = groundY(index);
  const time = field.time + alpha;
  const jolt = clamp01(1 - (time - breachedAt) / SECOND);
  const swing = 0.07 * Math.sin(time / 60 + index * 2) + 0.6 * jolt * Math.sin(time / 6);
  const flicker = 0.95 + 0.05 * Math.sin(time / 9 + index * 5);
  const brightness = Math.sqrt(field.light / FULL_LIGHT) * flicker * (1 - jolt);
  pen.at({ x: LANTERN_X, y: ground - 55, angle: swing }, () => lantern(pen, brightness));
  for (const [column, plant] of plants.entries()) {
    if (!plant) continue;
    pen.at({ x: columnX(column), y: ground }, () => {
      if (time < field.tonicUntil) pen.glow(0, -20, 50, '#c58aff', 0.5);
      placePlant(pen, plant, time, 9 * scatter(column, index));
    });
  }
  for (const pest of pests.toReversed()) placePest(pen, pest, ground, time);
  for (const shot of shots) drawShot(pen, shot, ground, alpha);
}

function placePlant(pen: Pen, plant: Plant, time: number, phase: number): void {
  const { kind, level, actedAt, health } = plant;
  const kick = clamp01(1 - (time - actedAt) / 26);
  pen.oval(0, 0, 22, 6, '#0d143060');
  drawPlant(pen, kind, { time: time / SECOND + phase, kick, level });
  for (let pip = 0; level > 1 && pip < level; pip++) {
    pen.dot((pip - (level - 1) / 2) * 9, 7, 2.8, GOLD).edge(INK, 1.2);
  }
  healthBar(pen, 14, health / (PLANTS[kind].health * level), '#8fe88a');
}

function placePest(pen: Pen, pest: Pest, ground: number, time: number): void {
  const { kind, id, x, health } = pest;
  const { reach } = PESTS[kind];
  const small = kind === 'skitter';
  // A crowd spreads over the depth of its terrace.
  const depth = (scatter(id) - 0.65) * (small ? 34 : 12);
  pen.at({ x, y: ground + depth }, () => {
    pen.oval(2, 1, reach, reach / 5, '#0d143050');
    drawPest(pen, kind, time / 14 + id, tintOf(pest, time));
    if (!small) healthBar(pen, 8, health, ROSE);
  });
}

function tintOf({ hurtAt, slowUntil }: Pest, time: number): Tint {
  if (time - hurtAt < 4) return (colour) => blend(colour, '#ffffff');
  return time < slowUntil ? (colour) => blend(colour, '#4fc0ff') : (colour) => colour;
}

/** Halfway between two #rrggbb colours. */
function blend(...colours: [string, string]): string {
  const [a, b] = colours.map((colour) => (Number.parseInt(colour.slice(1), 16) & 0xfefefe) >> 1);
  return `#${(a + b).toString(16).padStart(6, '0')}`;
}

function healthBar(pen: Pen, y: number, part: number, colour: string): void {
  if (part >= 1) return;
  pen.line([-15, y, 15, y], INK, 5);
  pen.line([-15, y, -15 + 30 * clamp01(part), y], colour, 2.6);
}
