// Shapes tumble through pegs and past a mill. Click to blow them into the basket.
import { defineGame } from 'retick';
import { draw } from './draw.ts';
import { HEIGHT, matterGlobals, Scene, sceneType, WIDTH } from './scene.ts';

const DROP_TICKS = 24;

export type State = { scene: Scene; caught: number; missed: number; blasts: number };

export default defineGame({
  name: 'physics',
  version: '1.0.0',
  screen: { width: WIDTH, height: HEIGHT },
  types: { Scene: sceneType },
  globals: matterGlobals,

  setup: (): State => ({ scene: Scene.build(), caught: 0, missed: 0, blasts: 0 }),

  update(state, ctx) {
    const { scene } = state;
    for (const input of ctx.inputs) {
      if (input.type !== 'pointerdown') continue;
      scene.blast(input.x, input.y);
      state.blasts++;
    }
    if (ctx.tick % DROP_TICKS === 1) scene.drop();
    scene.step();
    for (const isCaught of scene.removeFallen()) state[isCaught ? 'caught' : 'missed']++;
  },

  draw,
  result: ({ caught, missed, blasts }) => ({ caught, missed, blasts }),
});
