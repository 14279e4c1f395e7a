// Input that moves as a person's does, at 60 ticks a second. Each generator gives one tick's events
// at a time, without end. Regular input would compress far too well.
import { mersenne } from 'pure-rand/generator/mersenne';

export const TICKS_PER_MINUTE = 3600;
const SCREEN = { width: 1280, height: 720 };
const KEYS = [
  ...['Left', 'Right', 'Up', 'Down'].map((way) => ({ code: `Arrow${way}`, key: `Arrow${way}` })),
  { code: 'Space', key: ' ' },
  { code: 'KeyZ', key: 'z' },
  { code: 'KeyX', key: 'x' },
  { code: 'ShiftLeft', key: 'Shift' },
];

function uniform(seed) {
  const generator = mersenne(seed);
  return () => (generator.next() >>> 0) / 2 ** 32;
}

/** Five events a second on average, at random ticks, with up to three keys held. */
export function* keyboardPlay(seed) {
  const random = uniform(seed);
  const held = [];
  for (;;) {
    if (random() >= 5 / 60) yield [];
    else if (random() < [0, 0.6, 0.8, 1][held.length]) {
      yield [{ type: 'keyup', ...held.splice(Math.floor(random() * held.length), 1)[0] }];
    } else {
      const free = KEYS.filter((key) => !held.includes(key));
      held.push(free[Math.floor(random() * free.length)]);
      yield [{ type: 'keydown', ...held.at(-1) }];
    }
  }
}

/**
 * A hand that never rests: curved strokes to anywhere on the screen, which speed up and slow down
 * with the least jerk and tremble by a pixel. There is a move on every tick, and a click as most
 * strokes end.
 */
export function* mousePlay(seed) {
  const random = uniform(seed);
  let from = { x: SCREEN.width / 2, y: SCREEN.height / 2 };
  let releaseIn = -1;
  for (;;) {
    const dx = random() * SCREEN.width - from.x;
    const dy = random() * SCREEN.height - from.y;
    const ticks = Math.round(
      (15 + 8 * Math.log2(1 + Math.hypot(dx, dy) / 40)) * (0.7 + 0.6 * random()),
    );
    const bend = 0.3 * (random() - 0.5);
    for (let tick = 1; tick <= ticks; tick++) {
      const part = tick / ticks;
      const along = part ** 3 * (10 - 15 * part + 6 * part ** 2);
      const aside = bend * Math.sin(Math.PI * along);
      const x = Math.round(from.x + dx * along - dy * aside + 2 * random() - 1) || 0;
      const y = Math.round(from.y + dy * along + dx * aside + 2 * random() - 1) || 0;
      const types = ['pointermove'];
      if (--releaseIn === 0) types.push('pointerup');
      if (tick === ticks && random() < 0.7) {
        types.push('pointerdown');
        releaseIn = 4 + Math.floor(random() * 5);
      }
      yield types.map((type) => ({ type, x, y, button: 0 }));
    }
    from = { x: from.x + dx, y: from.y + dy };
  }
}
