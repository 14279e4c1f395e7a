import { taskTime } from '../runtime/clock.ts';

let lastTime = 0;

/**
 * Moves CSS animations by the recorded time and not the real one, so that they pause and seek with
 * the player. It is for the eye only: what the game reads of them is journaled.
 */
export function advanceAnimations(): void {
  const passed = taskTime() - lastTime;
  lastTime += passed;
  for (const animation of document.getAnimations()) {
    if (!(animation instanceof CSSAnimation || animation instanceof CSSTransition)) continue;
    if (animation.playbackRate !== 0) {
      animation.playbackRate = 0;
      animation.currentTime = 0;
    } else if (animation.playState !== 'paused') {
      animation.currentTime = Number(animation.currentTime) + passed;
    }
  }
}
