import type { Place } from '../../../run/game.ts';
import type { Condition } from './condition.ts';
import type { Subject } from './debug-build.ts';

/** A stretch of game code. One with no `condition` belongs to the play that `check` records. */
export type Stretch = {
  subject: Subject;
  condition?: Condition;
  tick: number;
  phase: Place['phase'];
};

/** How another thread can tell that the game is still getting on, and what it began last. */
export const pulse: { beats: Int32Array; last?: Stretch } = {
  beats: new Int32Array(new SharedArrayBuffer(4)),
};

export function beat(stretch: Stretch): void {
  pulse.last = stretch;
  pulse.beats[0]++;
}
