import { expect, test } from 'vitest';
import { verify } from '../../dist/index.js';
import { garden, startGarden } from './harness.js';
import { altered, button, click, type, watchedStorage } from './playing.js';

async function openPurchase(storage) {
  const run = await startGarden({ host: { storage } });
  click(run, button(run, { dialog: 'shop' }));
  click(run, button(run, { ware: 'swarm' }));
  expect(run.state.dialog).toEqual({ kind: 'confirm', ware: 'swarm' });
  return run;
}

test('a purchase is paid and saved once it is confirmed, and not before', async () => {
  const storage = watchedStorage();
  const run = await openPurchase(storage);
  type(run, 'Escape', 'Digit1');
  expect([storage.writes, run.state.profile.pearls, run.state.field.glow]).toEqual([[], 8, 100]);

  click(run, button(run, { type: 'buy' }));
  expect([run.state.profile.pearls, run.state.field.glow]).toEqual([6, 200]);
  expect(await verify(garden, run.finish())).toMatchObject({ status: 'match' });
  expect(storage.writes).toEqual(['garden.profile']);
  expect((await startGarden({ host: { storage } })).state.profile.pearls).toBe(6);
});

test('a build that saves before the confirmation is caught at that tick', async () => {
  const run = await openPurchase(watchedStorage());
  type(run, 'Enter');
  const hasty = altered((game) => ({
    update(state, ctx) {
      game.update(state, ctx);
      if (state.dialog?.kind === 'confirm') ctx.storage.set('garden.profile', state.profile);
    },
  }));
  const verdict = await verify(hasty, run.finish());
  expect(verdict).toMatchObject({ status: 'diverged', tick: 2 });
  expect(verdict.message).toContain('garden.profile');
});

test('a save that fails is shown to the player, and fails again on replay', async () => {
  const run = await openPurchase({
    ...watchedStorage(),
    set() {
      throw new Error('The quota is full.');
    },
  });
  type(run, 'Enter');
  expect(run.state.notice.text).toBe('Your garden could not be saved');
  expect(await verify(garden, run.finish())).toMatchObject({ status: 'match', ticks: 3 });
});

test.for(['', 'null', '{"pearls":99}', 'retick-data:!!'])(
  'the damaged save %j gives a new garden',
  async (saved) => {
    const storage = watchedStorage({ 'garden.profile': saved });
    const run = await startGarden({ host: { storage } });
    expect(run.state.profile).toEqual((await startGarden()).state.profile);
  },
);
