// Mouse, touch and keys. `ctx.inputs` is the same list when playing and when replaying.
import type { Context, Input } from 'retick';
import { type Action, buttonsOf } from './buttons.ts';
import { COLUMNS, contains, LANES, type Point, plotAt, plotMiddle } from './layout.ts';
import { catchFireflies } from './rules/fireflies.ts';
import { useTool } from './rules/planting.ts';
import { water } from './rules/pots.ts';
import { keepBest } from './rules/profile.ts';
import { buy, choose } from './rules/shop.ts';
import { newField, SECOND, type State } from './state.ts';

const ARROWS = new Map([
  ['ArrowLeft', { x: -1, y: 0 }],
  ['ArrowRight', { x: 1, y: 0 }],
  ['ArrowUp', { x: 0, y: -1 }],
  ['ArrowDown', { x: 0, y: 1 }],
]);

const DOUBLE_PRESS_TICKS = SECOND / 2;
/** Wide enough for a finger's second tap on a phone. */
const DOUBLE_PRESS_RADIUS = 60;

export function handleInput(state: State, ctx: Context, input: Input): void {
  switch (input.type) {
    case 'pointermove':
      state.pointer = { x: input.x, y: input.y };
      break;
    case 'pointerdown':
      state.pointer = { x: input.x, y: input.y };
      if (!input.button) press(state, ctx, state.pointer);
      break;
    case 'pointerup':
      if (state.dragging) useToolAt(state, ctx, input);
      state.dragging = false;
      if (input.pointerType !== 'touch') break;
      state.tap = { x: input.x, y: input.y, tick: state.tick };
      state.pointer = null;
      break;
    case 'keydown':
      if (!input.control && !input.meta && !input.alt) pressKey(state, ctx, input.code);
      break;
    case 'blur':
      if (state.field.wave > 0) state.dialog ??= { kind: 'paused' };
      break;
  }
}

/** The second half of a double press on a dialog's button is not meant for what lay behind it. */
function repeatsDialogPress({ dialogPress, tick }: State, point: Point | null): boolean {
  if (!dialogPress || !point || tick - dialogPress.tick > DOUBLE_PRESS_TICKS) return false;
  return Math.hypot(point.x - dialogPress.x, point.y - dialogPress.y) <= DOUBLE_PRESS_RADIUS;
}

function press(state: State, ctx: Context, point: Point): void {
  if (repeatsDialogPress(state, point)) return;
  const button = buttonsOf(state).find(({ box }) => contains(box, point));
  state.dragging = button?.action.type === 'tool';
  if (button) act(state, ctx, button.action);
  // A tap on a firefly is not meant for the plot behind it.
  else if (!state.dialog && !catchFireflies(state.field, ctx, point)) useToolAt(state, ctx, point);
}

function pressKey(state: State, ctx: Context, code: string): void {
  const button = buttonsOf(state).find(({ keys }) => keys.includes(code));
  const arrow = ARROWS.get(code);
  if (button) act(state, ctx, button.action);
  else if (arrow && !state.dialog) movePointer(state, arrow);
  else if ((code === 'Space' || code === 'Enter') && !repeatsDialogPress(state, state.pointer)) {
    useToolAt(state, ctx, state.pointer);
  }
}

function movePointer(state: State, step: Point): void {
  const from = plotAt(state.pointer);
  const lane = from ? (from.lane + step.y + LANES) % LANES : 2;
  const column = from ? (from.column + step.x + COLUMNS) % COLUMNS : 2;
  state.pointer = plotMiddle({ lane, column });
}

function useToolAt(state: State, ctx: Context, point: Point | null): void {
  const plot = plotAt(point);
  if (plot && !state.dialog) useTool(state, ctx, plot);
}

function act(state: State, ctx: Context, action: Action): void {
  ctx.audio.play('tap');
  if (state.dialog && state.pointer) state.dialogPress = { ...state.pointer, tick: state.tick };
  switch (action.type) {
    case 'tool':
      state.tool = action.tool;
      break;
    case 'water':
      water(state, ctx, action.pot);
      break;
    case 'open':
      state.dialog = { kind: action.dialog };
      break;
    case 'choose':
      choose(state, ctx, action.ware);
      break;
    case 'buy':
      buy(state, ctx, action.ware);
      break;
    case 'start':
      keepBest(state, ctx);
      state.field = newField(action.mode);
      state.dialog = null;
      break;
    case 'close':
      state.dialog = null;
      break;
  }
}
