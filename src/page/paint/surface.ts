// A seek leaves out paint that a later frame will cover. Which paint that is can only be guessed, so
// each surface keeps account of what it lacks, and passes that on to whatever is painted from it.

import { perThread } from '../runtime/thread.ts';

/** Both ends are included. */
export type TickRange = readonly [from: number, to: number];

/** Which ticks a seek must paint. */
export type PaintPlan = {
  /** The first tick whose picture is wanted. */
  paintFrom: number;
  /** By tick: 1 where an earlier attempt showed that the paint lasts. */
  lasting: Uint8Array;
};

/** A surface counts as repainted in every frame after this many, each within so many ticks. */
const STEADY_FRAMES = 4;
const LONGEST_FRAME_TICKS = 8;
/** Painting begins two of a surface's frames ahead, and these ticks more. */
const SPARE_TICKS = 2;
export const SHORTEST_LEAD_TICKS = 2 + SPARE_TICKS;
export const LONGEST_LEAD_TICKS = 2 * LONGEST_FRAME_TICKS + SPARE_TICKS;

/** Taken early, since the game's own use of it is reported. */
export const RealWeakRef = WeakRef;

export const painter = perThread('painter', () => ({
  /** The tick under way. */
  tick: 0,
  /** Set during a seek. */
  plan: undefined as PaintPlan | undefined,
  canvases: new WeakMap<object, CanvasSurface>(),
  staleCanvases: new Set<CanvasSurface>(),
  /** What was lacking from copies that cannot be followed, such as a pattern or a blob. */
  escaped: [] as TickRange[],
}));

export function union(a: TickRange | undefined, b: TickRange | undefined): TickRange | undefined {
  return a && b ? [Math.min(a[0], b[0]), Math.max(a[1], b[1])] : (a ?? b);
}

/** Pixels that can be painted on: a canvas, one image of a texture, a depth buffer. */
export class Surface {
  /** The ticks that would have had to be painted for it to be right. */
  lacks: TickRange | undefined;
  /** The last tick in which all of it was painted over. */
  coveredAt = Number.NEGATIVE_INFINITY;
  private steadyFrames = 0;
  private frameTicks = 0;

  /** Whether it is likely to be covered again before anyone looks. */
  get isSkippable(): boolean {
    const { tick, plan } = painter;
    return (
      plan !== undefined &&
      this.coveredAt === tick &&
      this.steadyFrames >= STEADY_FRAMES &&
      tick + 2 * this.frameTicks + SPARE_TICKS < plan.paintFrom &&
      !plan.lasting[tick]
    );
  }

  /** The next call paints over all of it, so nothing that it lacked matters any more. */
  cover(): void {
    const gap = painter.tick - this.coveredAt;
    this.lacks = undefined;
    this.coveredAt = painter.tick;
    if (gap > LONGEST_FRAME_TICKS) this.steadyFrames = this.frameTicks = 0;
    else if (gap > 0) {
      this.steadyFrames++;
      this.frameTicks = Math.max(this.frameTicks, gap);
    }
  }

  lack(ticks: TickRange | undefined): void {
    this.lacks = union(this.lacks, ticks);
  }
}

class CanvasSurface extends Surface {
  private readonly canvas: WeakRef<object>;

  constructor(canvas: object) {
    super();
    this.canvas = new RealWeakRef(canvas);
  }

  get isGone(): boolean {
    return this.canvas.deref() === undefined;
  }

  /** An OffscreenCanvas does not say, and may be shown through another. */
  get mayBeSeen(): boolean {
    return Reflect.get(this.canvas.deref() ?? {}, 'isConnected') !== false;
  }

  override lack(ticks: TickRange | undefined): void {
    if (ticks && !this.lacks) painter.staleCanvases.add(this);
    super.lack(ticks);
  }
}

export function surfaceOf(canvas: object): CanvasSurface {
  const surface = painter.canvases.get(canvas) ?? new CanvasSurface(canvas);
  painter.canvases.set(canvas, surface);
  return surface;
}

/** What an image source lacks. Only a canvas can lack anything. */
export function lackOf(source: unknown): TickRange | undefined {
  return painter.canvases.get(source as object)?.lacks;
}

/** Accounts for a call that paints on `targets`, from sources that lack `inherited`. True if it is to be made. */
export function paints(
  targets: readonly Surface[],
  inherited: TickRange | undefined,
  maySkip = true,
): boolean {
  const skips = maySkip && targets.length > 0 && targets.every((target) => target.isSkippable);
  const lacking = skips ? union(inherited, [painter.tick, painter.tick]) : inherited;
  if (lacking) for (const target of targets) target.lack(lacking);
  return !skips;
}

/** Pixels that lack these ticks have gone where they cannot be followed, so they count as seen. */
export function noteEscape(ticks: TickRange | undefined): void {
  if (ticks && ticks !== painter.escaped.at(-1)) painter.escaped.push(ticks);
}

/** The ticks that the picture lacks. With none, it is what unbroken play would show. */
export function missingPaint(): TickRange[] {
  const missing = [...painter.escaped];
  for (const surface of painter.staleCanvases) {
    if (!surface.lacks || surface.isGone) painter.staleCanvases.delete(surface);
    else if (surface.mayBeSeen) missing.push(surface.lacks);
  }
  return missing;
}
