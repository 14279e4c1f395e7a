/** The latest start and the largest offset that a recording's header takes. */
export const MAX_START_SECONDS = 8e12;
export const MAX_OFFSET_SECONDS = 86_400;

/** Such as `+05:30`, with seconds only if there are any. */
function offsetText(seconds: number): string {
  const size = Math.abs(seconds);
  const parts = [size / 3600, (size / 60) % 60, ...(size % 60 ? [size % 60] : [])];
  const digits = parts.map((part) => String(Math.floor(part)).padStart(2, '0'));
  return (seconds < 0 ? '-' : '+') + digits.join(':');
}

export function offsetName(seconds: number): string {
  return `UTC${offsetText(seconds)}`;
}

/** What the recorder's clock showed, in ISO 8601 to the second. An unknown offset gives UTC. */
export function localStart(localMs: number, offsetSeconds: number | null): string {
  const wall = new Date(localMs).toISOString().slice(0, -'.000Z'.length);
  return wall + (offsetSeconds === null ? 'Z' : offsetText(offsetSeconds));
}
