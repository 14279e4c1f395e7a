import { LONGEST_LEAD_TICKS } from '../../page/paint/surface.ts';
import type { GameFrame } from './game-frame.ts';

const MAX_SPARES = 4;
/** Chromium takes a tab's oldest context away at 16, and a query needs some too. */
const MAX_WEBGL_CONTEXTS = 12;
const MAX_HEAP_BYTES = 1e9;
/** A spare may have this much further to go and still be chosen, since that keeps the picture. */
const SPARE_ADVANTAGE = 1.25;

export function isPictureWhole({ control }: GameFrame): boolean {
  return control.missingPaint.length === 0;
}

/** The copy of a page that is on show, and unseen spares that are paused at other ticks. */
export class PageCopies {
  shown: GameFrame;
  spares: GameFrame[] = [];
  /** The spare that is on its way. */
  loading: Promise<GameFrame> | undefined;
  private readonly loadFrame: () => Promise<GameFrame>;
  private isDisposed = false;

  constructor(first: GameFrame, loadFrame: () => Promise<GameFrame>) {
    this.shown = first;
    this.loadFrame = loadFrame;
    first.frame.classList.remove('unseen');
  }

  get hasRoom(): boolean {
    return this.canHold(this.spares.length + 1);
  }

  /** The copy that can show this tick soonest, if any can. */
  nearest(tick: number): GameFrame | undefined {
    const cost = (copy: GameFrame): number =>
      ticksToRun(copy, tick) * (copy === this.shown ? SPARE_ADVANTAGE : 1);
    return [this.shown, ...this.spares]
      .filter((copy) => Number.isFinite(cost(copy)))
      .sort((a, b) => cost(a) - cost(b))[0];
  }

  /** A new spare at tick 0. If there is no room, it takes the place of the one furthest ahead. */
  load(): Promise<GameFrame> {
    this.loading ??= this.addSpare().finally(() => {
      this.loading = undefined;
    });
    return this.loading;
  }

  show(copy: GameFrame): void {
    const before = this.shown;
    if (copy === before) return;
    before.control.setAudible(false);
    before.frame.classList.add('unseen');
    copy.frame.classList.remove('unseen');
    this.shown = copy;
    this.spares = this.spares.map((spare) => (spare === copy ? before : spare));
    const isKept = isPictureWhole(before) && this.canHold(this.spares.length);
    if (!isKept) this.drop((spare) => spare === before);
  }

  drop(isUseless: (spare: GameFrame) => boolean): void {
    const dropped = this.spares.filter(isUseless);
    this.spares = this.spares.filter((spare) => !dropped.includes(spare));
    for (const { frame } of dropped) frame.remove();
  }

  dispose(): void {
    this.isDisposed = true;
    this.drop(() => true);
    this.shown.frame.remove();
  }

  /** Only Chromium tells how much memory a tab has taken. */
  private canHold(spares: number): boolean {
    const heapBytes: number = Reflect.get(performance, 'memory')?.usedJSHeapSize ?? 0;
    const copies = spares + 1;
    return (
      spares <= MAX_SPARES &&
      copies * this.shown.control.webglContexts <= MAX_WEBGL_CONTEXTS &&
      (copies * heapBytes) / (this.spares.length + 1) <= MAX_HEAP_BYTES
    );
  }

  private async addSpare(): Promise<GameFrame> {
    if (!this.hasRoom) {
      const [furthest] = this.spares.toSorted(latestFirst);
      this.drop((spare) => spare === furthest);
    }
    const spare = await this.loadFrame();
    this.spares.push(spare);
    if (this.isDisposed) this.dispose();
    return spare;
  }
}

export function latestFirst(a: GameFrame, b: GameFrame): number {
  return b.control.latestTick - a.control.latestTick;
}

/** Infinite if the copy is past that tick, or is too near to it to paint what it has left out. */
function ticksToRun(copy: GameFrame, tick: number): number {
  const { earliestTick, latestTick, stop } = copy.control;
  const ticks = stop ? 0 : Math.max(0, tick - latestTick);
  const canPaint = isPictureWhole(copy) || ticks > LONGEST_LEAD_TICKS;
  return tick >= earliestTick && canPaint ? ticks : Number.POSITIVE_INFINITY;
}
