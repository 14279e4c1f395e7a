import { setTimeout as sleep } from 'node:timers/promises';

/** Plays a page game with the arrow keys, four presses a second, until this `performance.now()`. */
export async function steerUntil(page, endMs) {
  for (let press = 0; performance.now() < endMs; press++) {
    await page.keyboard.press(press % 3 ? 'ArrowRight' : 'ArrowLeft', {
      delay: 60 + ((press * 37) % 90),
    });
    await sleep(100 + ((press * 53) % 90));
  }
}
