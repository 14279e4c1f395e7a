import { defineGame } from 'retick';
import { drawScene } from './art/scene.ts';
import { handleInput } from './controls.ts';
import { SCREEN } from './layout.ts';
import { advanceField } from './rules/field.ts';
import { loadProfile } from './rules/profile.ts';
import { SOUNDS } from './sounds.ts';
import { type Mode, newField, SECOND, type State } from './state.ts';

type Params = { mode?: string } | null;

function modeOf(params: Params): Mode {
  const mode = String(params?.mode ?? 'night').toLowerCase();
  if (mode === 'night' || mode === 'endless') return mode;
  throw new Error(`The garden's mode is "night" or "endless", not "${mode}".`);
}

export default defineGame<State, undefined, Params>({
  name: 'garden',
  version: '1.0.0',
  ticksPerSecond: SECOND,
  screen: SCREEN,
  sounds: SOUNDS,

  setup(ctx) {
    ctx.audio.play('lullaby', { loop: true });
    return {
      tick: 0,
      today: ctx.clock.local().dayNumber,
      profile: loadProfile(ctx),
      field: newField(modeOf(ctx.params)),
      tool: 'tuffet',
      pointer: null,
      dragging: false,
      tap: null,
      dialogPress: null,
      dialog: null,
      notice: null,
    };
  },

  update(state, ctx) {
    state.tick = ctx.tick;
    // A replay gets the recorder's calendar, so midnight comes at the same tick in every zone.
    if (ctx.tick % SECOND === 0) state.today = ctx.clock.local().dayNumber;
    for (const input of ctx.inputs) handleInput(state, ctx, input);
    if (!state.dialog) advanceField(state, ctx);
  },

  draw: drawScene,

  result({ field: { score, wave, planted, defeated }, profile: { pearls } }) {
    return { score, wave, planted, defeated, pearls };
  },
});
