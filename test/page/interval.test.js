import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nextDue } from '../../src/page/runtime/interval.ts';

/** A rerun skips a recorded turn that comes before the interval is due. */
function skipped(turns, period) {
  let due = period;
  return turns.filter((now) => {
    if (now < due) return true;
    due = nextDue(due, now, period);
    return false;
  });
}

test('an interval is due at each turn that a busy Chromium gave it', () => {
  expect(skipped([220, 227, 247, 342, 343, 347, 367, 389], 20)).toEqual([]);
  expect(skipped([206, 216, 234, 307, 307, 314, 334, 354], 20)).toEqual([]);
});

test('whatever its phase, and however late the browser and the task are', () => {
  const wait = fc.oneof(fc.constant(0), fc.nat(100));
  const waits = fc.array(fc.tuple(wait, wait));
  const property = fc.property(fc.integer({ min: 4, max: 50 }), wait, waits, (period, set, all) => {
    let [grid, ran] = [set + period, 0];
    const turns = all.map(([ofBrowser, ofTask]) => {
      const fired = Math.max(grid, ran) + ofBrowser;
      grid = fired + period - ((fired - grid) % period);
      ran = fired + ofTask;
      return ran;
    });
    expect(skipped(turns, period)).toEqual([]);
  });
  fc.assert(property, { seed: 1 });
});

test('it is not due more often than its period, nor for every turn that it missed', () => {
  expect(skipped([20, 30, 40], 20)).toEqual([30]);
  expect(skipped([200, 200, 200, 200], 20)).toEqual([200]);
});
