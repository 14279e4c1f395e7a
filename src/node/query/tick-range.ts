import { RetickError } from '../../format/errors.ts';

/** Refuses a range that holds no tick of the recording. */
export function checkTickRange(from: number, to: number, lastTick: number): void {
  if (from <= Math.min(to, lastTick)) return;
  const message =
    from > lastTick
      ? `The recording ends at tick ${Math.max(0, lastTick)}, so it has no tick ${from}.`
      : `--from ${from} lies after --to ${to}.`;
  throw new RetickError('usage', message, { argument: '--from' });
}
