import type { ValueHistory } from './value-history.ts';

const COLUMNS = 600;

/** A line of steps in a square of side 1. Each column keeps its least and its greatest value, so that no spike is lost. */
export function plotPath(
  { changes, knownTick }: ValueHistory,
  fractionOf: (tick: number) => number,
): string {
  const columns = new Map<number, { low: number; high: number; last: number }>();
  for (const { tick, number } of changes) {
    if (number === undefined) continue;
    const at = Math.round(COLUMNS * fractionOf(tick));
    const { low = number, high = number } = columns.get(at) ?? {};
    columns.set(at, { low: Math.min(low, number), high: Math.max(high, number), last: number });
  }
  if (columns.size === 0) return '';
  const least = Math.min(...Array.from(columns.values(), ({ low }) => low));
  const range = Math.max(...Array.from(columns.values(), ({ high }) => high)) - least;
  const y = (value: number): string => (range > 0 ? 1 - (value - least) / range : 0.5).toFixed(3);
  const steps = Array.from(columns, ([at, { low, high, last }], index) => {
    const x = (at / COLUMNS).toFixed(4);
    return `${index === 0 ? `M${x} ` : `H${x}V`}${y(low)}V${y(high)}V${y(last)}`;
  });
  return `${steps.join('')}H${fractionOf(knownTick).toFixed(4)}`;
}
