// Checks the options of `record`, and fills in those that are not given.

import { RetickError } from '../format/errors.ts';
import { show } from '../format/text.ts';
import { asRecorded } from '../format/values.ts';
import { FORMAT_VERSION } from '../format/versions.ts';
import { natively } from '../sources/deterministic-globals.ts';
import type { RecordOptions } from './record.ts';
import type { RunStart } from './run-globals.ts';
import type { PortableSnapshot } from './snapshot-file.ts';
import { sameInAnyKeyOrder } from './sort-keys.ts';

const MAX_ROLLBACK = 600;

export function checkLiveOptions(rollback = 0, keepMinutes = 1): void {
  if (!(Number.isInteger(rollback) && rollback >= 0 && rollback <= MAX_ROLLBACK)) {
    throw new RetickError(
      'usage',
      `rollback must be a whole number from 0 to ${MAX_ROLLBACK}, not ${show(rollback)}.`,
      { argument: 'rollback' },
    );
  }
  if (!(Number.isFinite(keepMinutes) && keepMinutes > 0)) {
    throw new RetickError(
      'usage',
      `keepMinutes must be a number above 0, not ${show(keepMinutes)}.`,
      { argument: 'keepMinutes' },
    );
  }
}

export function checkBudgetOption(share: number, checkEvery: number | undefined): void {
  const problem =
    (checkEvery !== undefined && 'picks the interval, so it cannot go with checkEvery') ||
    (!(typeof share === 'number' && share > 0 && share <= 1) &&
      `must be above 0 and at most 1, such as 0.1 for 10%, not ${show(share)}`);
  if (problem)
    throw new RetickError('usage', `checkBudget ${problem}.`, { argument: 'checkBudget' });
}

/** An option that contradicts the snapshot is a mistake, or the snapshot is of another match. */
export function withStartOf(
  { seed, startTime, params }: PortableSnapshot,
  options: RecordOptions,
): RecordOptions {
  const own = { seed, startTime, params };
  for (const [name, value] of Object.entries(own)) {
    const given = Reflect.get(options, name);
    const plain = given instanceof Date ? given.getTime() : given;
    if (given === undefined || sameInAnyKeyOrder(plain, value)) continue;
    throw new RetickError(
      'usage',
      `The snapshot's ${name} is ${show(value)}, not ${show(given)}.`,
      { argument: name },
    );
  }
  return { ...options, ...own };
}

export function startOf({
  seed,
  startTime,
  params = {},
  local = {},
  checkEvery = 1,
}: RecordOptions): RunStart {
  return natively(() => ({
    formatVersion: FORMAT_VERSION,
    checkEvery,
    seed: seed ?? crypto.getRandomValues(new Uint32Array(1))[0],
    startTime: startTime instanceof Date ? startTime.getTime() : (startTime ?? Date.now()),
    params: asRecorded(params, 'params'),
    local: asRecorded(local, 'local'),
  }));
}
