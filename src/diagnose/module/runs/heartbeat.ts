import type { SourceLocation } from '../../../format/source-location.ts';
import type { Condition } from './condition.ts';
import type { DebugBuild } from './debug-build.ts';

/** What game code is running. One with no `condition` belongs to the play that `check` records. */
export type GameActivity = {
  debugBuild: DebugBuild;
  condition?: Condition;
  tick: number;
  phase: SourceLocation['phase'];
};

/** How another thread can tell that the game is still getting on, and what it began last. */
export const heartbeat: { beats: Int32Array; last?: GameActivity } = {
  beats: new Int32Array(new SharedArrayBuffer(4)),
};

export function beat(activity: GameActivity): void {
  heartbeat.last = activity;
  heartbeat.beats[0]++;
}
