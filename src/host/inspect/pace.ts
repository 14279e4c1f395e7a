/** How long a file plays and what that costs. Null where its length in time is unknown or zero. */
export type Pace = { durationMs: number | null; bytes: number; kbPerMinute: number | null };

export function paceOf(bytes: number, durationMs: number | null): Pace {
  const kbPerMinute = durationMs ? Number(((bytes * 60) / durationMs).toFixed(2)) : null;
  return { durationMs: durationMs && Math.round(durationMs), bytes, kbPerMinute };
}

/** Each list in a summary stops here, whatever the file holds. */
export const MAX_LISTED = 10_000;
