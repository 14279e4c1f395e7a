// A page of its own around the game: each round is played against the ghost of the one before.
import { attachInput, play, type Replay, record } from 'retick';
import { draw, drawBodies } from './draw.ts';
import game, { type State } from './game.ts';

const TICK_MS = 1000 / 60;
const MAX_CATCH_UP_MS = 250;
const SEED = 2024;

const canvas = document.querySelector('canvas') as HTMLCanvasElement;
const context = canvas.getContext('2d') as CanvasRenderingContext2D;
const again = document.querySelector('button') as HTMLButtonElement;
const link = document.querySelector('a') as HTMLAnchorElement;
const nextFrame = (): Promise<number> => new Promise(requestAnimationFrame);

async function playRound(ghost: Replay<State> | undefined): Promise<Uint8Array> {
  const run = await record(game, { seed: SEED });
  const detach = attachInput(run, canvas);
  let isOver = false;
  again.onclick = () => {
    isOver = true;
  };
  for (let due = await nextFrame(); !isOver; ) {
    const now = await nextFrame();
    for (due = Math.max(due, now - MAX_CATCH_UP_MS); due <= now; due += TICK_MS) {
      run.step();
      ghost?.step();
    }
    draw(run.state, { context });
    context.globalAlpha = 0.25;
    if (ghost && !ghost.done) drawBodies(ghost.state.scene, context);
    context.globalAlpha = 1;
    canvas.dataset.tick = String(run.tick);
  }
  detach();
  ghost?.dispose();
  return run.finish();
}

for (let ghost: Replay<State> | undefined; ; ) {
  const recording = await playRound(ghost);
  URL.revokeObjectURL(link.href);
  link.href = URL.createObjectURL(new Blob([recording.slice()]));
  link.hidden = false;
  ghost = await play(game, recording);
}
