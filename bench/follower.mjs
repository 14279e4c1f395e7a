// A tiny game whose state changes on every tick and depends on all of its input.
export default {
  name: 'follower',
  setup: () => ({ x: 0, y: 0, aimX: 0, aimY: 0, inputs: 0 }),
  update(state, ctx) {
    for (const input of ctx.inputs) {
      state.aimX = input.x ?? input.code.length;
      state.aimY = input.y ?? input.type.length;
      state.inputs++;
    }
    state.x += (state.aimX - state.x) / 8 + ctx.random.float();
    state.y += (state.aimY - state.y) / 8;
  },
  result: ({ inputs }) => ({ inputs }),
};
