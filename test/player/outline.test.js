import { expect, test } from 'vitest';
import { tickAt } from '../../src/player/timeline-summary.ts';

test.each([60, 30, 144])(
  'five seconds are the same number of ticks anywhere, at %i a second',
  (rate) => {
    const reel = { recording: { lastTick: 9000 }, timeOf: (tick) => (tick * 1000) / rate };
    const skips = Array.from({ length: 3000 }, (_, i) => 1000 + i).flatMap((tick) => [
      tickAt(reel, reel.timeOf(tick) + 5000) - tick,
      tick - tickAt(reel, reel.timeOf(tick) - 5000),
    ]);
    expect(new Set(skips)).toEqual(new Set([5 * rate]));
  },
);
