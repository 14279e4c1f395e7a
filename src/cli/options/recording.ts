import type { Destination } from '../../node/files/recording-file.ts';
import type { StartOptions } from '../../run/record.ts';
import type { GameFlags } from './game.ts';
import type { ServingFlags } from './serving.ts';

export type RecordFlags = ServingFlags &
  Pick<Destination, 'output' | 'force' | 'keep'> &
  StartOptions &
  GameFlags & {
    ticks?: number;
    script?: string;
    drawEvery?: number;
    saves?: string;
    evidence?: boolean;
  };

export function startOptionsOf(flags: RecordFlags): StartOptions {
  const { seed, startTime, params, local, checkEvery, checkBudget } = flags;
  return { seed, startTime, params, local, checkEvery, checkBudget };
}
