import { expect, test } from 'vitest';
import { hurt } from '../../examples/garden/rules/pests.ts';
import { PESTS } from '../../examples/garden/species.ts';

test.for(Object.keys(PESTS))('a %s falls to the hit that uses up its health', (kind) => {
  for (const toughness of [1, 1.5, 2]) {
    for (const damage of [3, 5, 6, 9, 10, 26]) {
      const pest = { kind, health: 1 };
      let hits = 0;
      for (; pest.health > 0; hits++) hurt({ toughness, time: 0 }, pest, damage);
      const needed = Math.ceil((PESTS[kind].health * toughness) / damage);
      expect(hits, `hits of ${damage} at toughness ${toughness}`).toBe(needed);
    }
  }
});
