import { expect, test } from 'vitest';
import { PageCopies } from '../../src/player/page/page-copies.ts';

/** Copies that are paused at these ticks, loaded in this order. `open` has those not yet removed. */
async function copiesAt(ticks, webglContexts = 1) {
  const open = new Set();
  const left = [...ticks];
  const load = () => {
    const tick = left.shift();
    open.add(tick);
    return {
      frame: { classList: { add() {}, remove() {} }, remove: () => open.delete(tick) },
      control: {
        earliestTick: tick,
        latestTick: tick,
        missingPaint: [],
        webglContexts,
        setAudible() {},
      },
    };
  };
  const copies = new PageCopies(load(), async () => load());
  while (left.length > 0) await copies.load();
  return { copies, open };
}

test('a fifth spare takes the place of the one furthest ahead, and closing removes all', async () => {
  const { copies, open } = await copiesAt([900, 500, 800, 600, 700, 0]);
  expect([...open]).toEqual([900, 500, 600, 700, 0]);
  expect(copies.nearest(650).control.latestTick).toBe(600);
  copies.dispose();
  expect([...open]).toEqual([]);
});

test('a page with many WebGL contexts keeps no spare once a seek has arrived', async () => {
  const { copies, open } = await copiesAt([900, 0], 7);
  copies.show(copies.nearest(10));
  expect([...open]).toEqual([0]);
  expect(copies.hasRoom).toBe(false);
});
