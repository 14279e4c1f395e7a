/**
 * The earliest that an interval can run again, if its turn that was due then runs now. Browsers
 * skip the turns that it missed, but two more may follow at once: one that was already waiting, and
 * the next on a grid whose phase the page's clock does not tell.
 */
export function nextDue(due: number, now: number, period: number): number {
  return Math.max(due + period, now - period);
}
