import { readFileSync } from 'node:fs';
import { queryRecording } from '../../src/node/query/query-file.ts';

export const SHOP = `const PRICE = 30;
function buy(state, item) {
  const price = PRICE * item.count;
  state.gold -= price; // @pay
  state.bag.set(item.name, item.count);
}
export default {
  name: 'shop',
  screen: { width: 400, height: 300 },
  setup: () => ({ gold: 90, tiny: 1, bag: new Map(), crowd: Array.from({ length: 5000 }, (_, id) => ({ id, hp: 1 })) }),
  update(state, ctx) {
    if (ctx.tick === 10) buy(state, { name: 'rope', count: 1 });
    if (ctx.tick === 20) state.gold += 0;
    if (ctx.tick === 30) buy(state, { name: 'lamp', count: 2 });
    if (ctx.tick % 20 === 0) console.warn('gold', state.gold);
    if (ctx.tick === 35) state.tiny = 1.6653345369377348e-16;
    if (ctx.tick === 36) state.crowd[4321].hp = 0;
  },
  draw(state, { context }) {
    context.fillStyle = '#243';
    context.fillRect(0, 0, 400, 300);
    context.fillStyle = 'gold';
    context.fillRect(20, 140, 4 * state.gold, 20);
  },
  result: (state) => state.gold,
};
`;

export const LUA_SHOP = `local PRICE = 30
local function buy(state, count)
  local price = PRICE * count
  state.gold = state.gold - price -- @pay
end
function setup() return { gold = 90 } end
function update(state, ctx)
  if ctx.tick == 10 then buy(state, 1) end
  if ctx.tick == 30 then buy(state, 2) end
  if ctx.tick % 20 == 0 then print("gold", state.gold) end
end
function result(state) return state.gold end
`;

/** It starts on a key, and then counts frames. */
export const PAGE_SHOP = `const PRICE = 30;
var state = { gold: 90, frame: 0 };
function buy(count) {
  const price = PRICE * count;
  state.gold -= price; // @pay
}
function loop() {
  state.frame++;
  if (state.frame === 10) buy(1);
  if (state.frame === 30) buy(2);
  if (state.frame === 20) console.warn('gold', state.gold);
  document.body.textContent = state.gold;
  if (state.frame < 40) requestAnimationFrame(loop);
}
addEventListener('keydown', loop, { once: true });
`;

/** All of a query's answers. */
export async function answersOf(game, file, request) {
  const answers = [];
  for await (const batch of queryRecording(game, readFileSync(file), request))
    answers.push(...batch);
  return answers;
}
