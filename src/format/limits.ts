import { RetickError } from './errors.ts';

const MIB = 1024 * 1024;

/** The same limits hold when writing and when reading. */
export const LIMITS = {
  seconds: 24 * 60 * 60,
  ticksPerSecond: 1000,
  entriesPerTick: 65_536,
  depth: 256,
  nodesPerValue: 1_000_000,
  keyBytes: 4096,
  chunkBytes: 64 * MIB,
  totalBytes: 1024 * MIB,
} as const;

const WORDING: Record<keyof typeof LIMITS, string> = {
  seconds: 'A recording may last at most 24 hours',
  ticksPerSecond: 'A game may run at most 1,000 ticks a second',
  entriesPerTick: 'A tick may hold at most 65,536 inputs and journal entries',
  depth: 'A value may be nested at most 256 deep, and may not contain itself',
  nodesPerValue: 'A value may have at most 1,000,000 parts',
  keyBytes: 'A key, a label or a BigInt may take at most 4 KiB',
  chunkBytes: 'A chunk, and so a tick, may hold at most 64 MiB',
  totalBytes: 'A recording may hold at most 1 GiB once inflated',
};

export function checkLimit(limit: keyof typeof LIMITS, amount: number): void {
  if (amount > LIMITS[limit]) throw new RetickError('limit', `${WORDING[limit]}.`, { limit });
}

/** Keys are measured in UTF-8, but short ones need no measuring. */
export function checkKey(key: string): string {
  if (key.length * 3 > LIMITS.keyBytes) {
    checkLimit('keyBytes', new TextEncoder().encode(key).length);
  }
  return key;
}
