/** How long a file plays and what that costs. A file of no length has no rate. */
export type DataRate = { durationMs: number; bytes: number; kbPerMinute: number | null };

export function dataRateOf(bytes: number, durationMs: number): DataRate {
  const kbPerMinute = durationMs ? Number(((bytes * 60) / durationMs).toFixed(2)) : null;
  return { durationMs: Math.round(durationMs), bytes, kbPerMinute };
}
