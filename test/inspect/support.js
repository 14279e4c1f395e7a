import { memorySaves } from '../../src/sources/saves.ts';
import { recordTicks } from '../support/runs.js';

export const ESCAPES = '\u001b]0;title\u0007\u009b2J\u202e';

/** A minute of a game that uses each source once. `note` goes wherever a game can put text. */
export async function shopRecording({ note = 'wave', crashAt, onChunk } = {}) {
  const game = {
    name: note,
    version: '1.2',
    ticksPerSecond: 10,
    setup(ctx) {
      ctx.storage.get('coins');
      ctx.files.readBytes('save.bin');
      ctx.clock.local();
      ctx.task('scores', async () => 'ten');
      return {};
    },
    update(_state, ctx) {
      if (ctx.tick === crashAt) throw new Error(`no ${note}`);
      if (ctx.tick % 200 !== 0) return;
      ctx.marker(note);
      ctx.assert('tick', ctx.tick);
      const fails = ctx.tick === 400;
      try {
        ctx.sync(note, () => (fails ? JSON.parse('') : note));
      } catch {}
    },
  };
  const saves = {
    storage: new Map([['coins', 'é12']]),
    files: new Map([['save.bin', new Uint8Array(300).fill(171)]]),
  };
  const zone = { name: 'Asia/Kolkata', offsetAt: () => 19_800_000 };
  let live;
  const recording = recordTicks(game, 600, {
    seed: 42,
    startTime: Date.UTC(2026, 0, 1, 20),
    params: { note },
    host: { ...memorySaves(saves), zone },
    onChunk,
    before(run, tick) {
      live = run;
      if (tick % 300 === 0) run.input({ type: 'keydown', code: 'KeyA', key: note });
      if (tick === 5) run.input({ type: 'command', data: [Number.NaN, 1n] });
    },
  });
  return crashAt ? recording.catch(() => live.bytes()) : (await recording).bytes;
}
