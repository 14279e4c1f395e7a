import type { Context } from 'retick';
import { columnX, groundY, type Plot } from '../layout.ts';
import { PLANTS, type PlantKind, TOP_LEVEL } from '../species.ts';
import { newPlant, type Plant, type State } from '../state.ts';
import { addEffect, refuse } from './feedback.ts';

/** A seed sown on a plant of its own kind makes that grow. Undefined if it cannot go there. */
export function priceOf(seed: PlantKind, plant: Plant | null): number | undefined {
  if (!plant) return PLANTS[seed].cost;
  if (plant.kind !== seed || plant.level === TOP_LEVEL) return undefined;
  return PLANTS[seed].cost * (plant.level + 1);
}

export function useTool(state: State, ctx: Context, plot: Plot): void {
  const { field, tool } = state;
  const worked = tool === 'trowel' ? digUp(state, plot) : sow(state, ctx, plot, tool);
  if (!worked) return;
  addEffect(field, 'soil', { x: columnX(plot.column), y: groundY(plot.lane) });
  ctx.audio.play('plant', { pitch: tool === 'trowel' ? 0.7 : 1 });
}

function digUp({ field }: State, { lane, column }: Plot): boolean {
  const { plants } = field.lanes[lane];
  const plant = plants[column];
  if (!plant) return false;
  field.glow += Math.floor((PLANTS[plant.kind].cost * plant.level) / 2);
  plants[column] = null;
  return true;
}

function sow(state: State, ctx: Context, { lane, column }: Plot, kind: PlantKind): boolean {
  const { field } = state;
  const { plants } = field.lanes[lane];
  const present = plants[column];
  const price = priceOf(kind, present);
  if (price === undefined) {
    refuse(state, ctx, present?.kind === kind ? 'It is fully grown' : 'That plot is taken');
    return false;
  }
  if (price > field.glow) {
    refuse(state, ctx, `That takes ${price} glow. Catch some fireflies`);
    return false;
  }
  plants[column] = newPlant(kind, (present?.level ?? 0) + 1, field.time);
  field.glow -= price;
  field.planted++;
  return true;
}
