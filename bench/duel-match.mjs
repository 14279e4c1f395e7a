// One seeded match of examples/duel over a simulated network with lag, reordering and loss.
import { join } from 'node:path';
import { build } from 'esbuild';
import seedrandom from 'seedrandom';
import { record } from '../dist/index.js';

export const DUEL = join(import.meta.dirname, '../examples/duel/game.ts');
const { outputFiles } = await build({
  stdin: {
    contents: "export { default as game } from './game.ts'; export * from './session.ts';",
    resolveDir: join(DUEL, '..'),
  },
  bundle: true,
  format: 'esm',
  write: false,
});
const source = `data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`;
const { game, Session, ROLLBACK_TICKS } = await import(/* @vite-ignore */ source);

/** What a player holds at each tick. */
function buttonsOver(ticks, random) {
  let held = 0;
  return Array.from({ length: ticks + 1 }, () => {
    if (random() < 0.12) held = Math.floor(random() * 16);
    return held;
  });
}

/** The same buttons, with no network and no guess. */
async function playStraight(start, players, lastTick) {
  const run = await record(game, start);
  while (run.tick < lastTick) {
    for (const [seat, player] of players.entries()) {
      const buttons = player[run.tick + 1];
      if (buttons === run.state.ships[seat].buttons) continue;
      run.input({ type: 'command', data: { seat, buttons } });
    }
    run.step();
  }
  return { hash: run.hash(), file: run.finish() };
}

/** Two players, and a third peer that joins late. The peer `faulty` has the planted desync. */
export async function playMatch(seed, { lastTick = 300, faulty } = {}) {
  const random = seedrandom(String(seed));
  const start = { seed, startTime: 0 };
  const players = [0, 1].map(() => buttonsOver(lastTick, random));
  const [maxLag, loss, joinsAt] = [
    2 + random() * 14,
    random() * 0.3,
    (0.1 + random() / 2) * lastTick,
  ];
  const inFlight = new Map();
  let now = 0;
  const sessions = [0, 1, 2].map((id) => {
    const options = { ...start, rollback: ROLLBACK_TICKS, local: { fault: id === faulty } };
    const send = (to, packet) => {
      const due = now + 1 + Math.floor(random() * maxLag);
      if (random() >= loss) inFlight.set(due, [...(inFlight.get(due) ?? []), [to, id, packet]]);
    };
    return new Session({
      id,
      lastTick,
      send,
      record: (from) => record(game, { ...options, from }),
    });
  });
  while (!sessions.every((each) => each.isOver) && !sessions.some((each) => each.desync)) {
    if (++now > 20 * lastTick) throw new Error(`Match ${seed} does not end.`);
    for (const [to, from, packet] of inFlight.get(now) ?? []) sessions[to].receive(from, packet);
    const present = now < joinsAt ? [0, 1] : [0, 1, 2];
    for (const id of present) {
      const session = sessions[id];
      session.peers = present.filter((each) => each !== id);
      await session.advance(players[id]?.[(session.run?.tick ?? 0) + 1] ?? 0);
    }
  }
  const peers = [];
  for (const session of sessions) {
    const { desync, rollbacks, run } = session;
    peers.push({ desync, rollbacks, file: await session.finish(), hash: run?.hash() });
  }
  return { game, peers, straight: await playStraight(start, players, lastTick) };
}
