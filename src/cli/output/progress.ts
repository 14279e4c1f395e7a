const BAR_WIDTH = 24;
const REDRAW_MS = 100;
const LOG_MS = 10_000;
const CLEAR_LINE = '\r\x1b[K';

/** A bar on a terminal's last line. Elsewhere, such as in a CI log, a line now and then. */
export class Progress {
  private readonly total: number;
  private readonly onTerminal = process.stderr.isTTY && process.env.TERM !== 'dumb';
  private readonly startedAt = performance.now();
  private readonly timer = setInterval(() => this.draw(), this.onTerminal ? REDRAW_MS : LOG_MS);
  private done = 0;
  private visible = false;

  constructor(total: number) {
    this.total = total;
  }

  get seconds(): number {
    return (performance.now() - this.startedAt) / 1000;
  }

  advance(): void {
    this.done++;
  }

  /** Call it before writing anything else. The bar comes back by itself. */
  clear(): void {
    if (this.visible) process.stderr.write(CLEAR_LINE);
    this.visible = false;
  }

  stop(): void {
    clearInterval(this.timer);
    this.clear();
  }

  private draw(): void {
    const { done, total, seconds } = this;
    const left = done > 0 ? `, about ${Math.ceil((seconds / done) * (total - done))} s left` : '';
    const figures = `${done} of ${total} done in ${Math.floor(seconds)} s${left}`;
    if (!this.onTerminal) {
      process.stderr.write(`${figures}\n`);
      return;
    }
    const bar = '█'.repeat(Math.floor((BAR_WIDTH * done) / total)).padEnd(BAR_WIDTH, '░');
    const line = `${bar} ${figures}`.slice(0, (process.stderr.columns || 80) - 1);
    // The cursor stays at the line's start, so that a game's own logging overwrites the bar.
    process.stderr.write(`${CLEAR_LINE}${line}\r`);
    this.visible = true;
  }
}
