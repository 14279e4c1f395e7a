import { expect, test } from 'vitest';
import { record, verify } from '../../src/index.ts';
import { memorySaves } from '../../src/sources/saves.ts';

const command = (data) => ({ type: 'command', data });

/** Each command has every effect on the world that a tick can have. */
async function noisyRun(options) {
  const [heard, tasks, saves] = [[], [], memorySaves()];
  const game = {
    sounds: { yes: { durationMs: 900 }, no: { durationMs: 900 } },
    setup: () => ({ log: [], luck: 0 }),
    update(state, ctx) {
      state.luck += Math.random();
      for (const { type, data } of ctx.inputs) {
        if (type !== 'command') continue;
        state.log.push({ data, before: ctx.storage.get('last') });
        ctx.audio.play(data);
        ctx.storage.set('last', data);
        ctx.storage.set(data, ctx.tick);
        ctx.marker(data);
        ctx.task(data, () => new Promise(() => tasks.push(data)));
      }
    },
  };
  const audio = {
    play: (voice) => heard.push(`play ${voice.name}`),
    stop: () => heard.push('stop'),
    setVolume() {},
  };
  const run = await record(game, { seed: 1, startTime: 0, host: { ...saves, audio }, ...options });
  const play = (ticks, commands) => {
    while (run.tick < ticks) {
      if (commands[run.tick + 1]) run.input(command(commands[run.tick + 1]));
      run.step();
    }
  };
  return { game, run, play, heard, tasks, saves };
}

test('a run that guessed wrong ends as one that never guessed, and leaves no trace of the guess', async () => {
  const straight = await noisyRun();
  straight.play(30, { 4: 'yes' });
  const { game, run, play, heard, tasks, saves } = await noisyRun({ rollback: 8 });
  play(8, { 4: 'yes', 6: 'no' });
  await run.rollback(2);
  expect([run.tick, run.state.log]).toEqual([2, []]);
  play(30, { 4: 'yes' });
  await new Promise((resolve) => setTimeout(resolve));

  expect(run.hash()).toBe(straight.run.hash());
  expect(run.finish()).toEqual(straight.run.finish());
  expect(heard.slice(0, 3)).toEqual(['play yes', 'play no', 'stop']);
  expect(heard.filter((each) => each === 'play yes')).toHaveLength(1);
  expect(tasks).toEqual(['yes']);
  expect([saves.storage.get('yes'), saves.storage.get('no')]).toEqual([
    straight.saves.storage.get('yes'),
    undefined,
  ]);
  expect(await verify(game, run.bytes())).toMatchObject({ status: 'match', ticks: 30 });
});

test('state that a rollback cannot reach makes the file diverge', async () => {
  let outside = 0;
  const game = {
    setup() {
      outside = 0;
      return { n: 0 };
    },
    update(state) {
      state.n = ++outside;
    },
  };
  const run = await record(game, { seed: 1, rollback: 4 });
  while (run.tick < 4) run.step();
  await run.rollback(2);
  while (run.tick < 9) run.step();
  expect((await verify(game, run.finish())).status).toBe('diverged');
});

test('a final tick cannot be taken back, and the file so far holds only final ticks', async () => {
  const { game, run, play } = await noisyRun({ rollback: 8 });
  play(20, {});
  await expect(run.rollback(11)).rejects.toThrow('from 12 to 20');
  expect(await verify(game, run.bytes())).toMatchObject({ ticks: 12 });
  await expect((await noisyRun()).run.rollback(0)).rejects.toThrow('rollback: 8');
});
