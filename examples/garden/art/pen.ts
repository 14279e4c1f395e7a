import type { Box } from '../layout.ts';

export type Paint = string | CanvasGradient;
/** Text that is wider than its `room` is squeezed to fit. */
type TextStyle = {
  size: number;
  colour?: string;
  align?: CanvasTextAlign;
  serif?: boolean;
  room?: number;
};

export const TURN = 2 * Math.PI;
export const INK = '#1b1633';
export const CREAM = '#fff4dc';
export const GOLD = '#ffd866';
export const ROSE = '#ff8f9a';
export const MIST = '#b9b4dd';

const SANS = 'ui-rounded, "Trebuchet MS", "URW Gothic", system-ui, sans-serif';
const SERIF = '"Bookman Old Style", "URW Bookman", Georgia, serif';

/** From 0 to 1, and always the same for the same numbers: variety that needs no generator. */
export function scatter(a: number, b = 0): number {
  const mixed = Math.imul(a + 1, 0x9e3779b1) ^ Math.imul(b + 7, 0x85ebca6b);
  const again = Math.imul(mixed ^ (mixed >>> 15), 0x2c1b3c6d);
  return (Math.imul(again ^ (again >>> 12), 0x297a2d39) >>> 0) / 0x100000000;
}

export const clamp01 = (value: number): number => Math.max(0, Math.min(1, value));

/** The few shapes that all the art is made of. Points are flat lists: x, y, x, y. */
export class Pen {
  readonly context: CanvasRenderingContext2D;
  /** No text is drawn smaller than this, in screen units. */
  readonly leastTextSize: number;

  constructor(context: CanvasRenderingContext2D, leastTextSize = 0) {
    this.context = context;
    this.leastTextSize = leastTextSize;
    context.lineCap = 'round';
    context.lineJoin = 'round';
    context.textBaseline = 'middle';
  }

  /** Draws with the origin at (x, y). Whatever `draw` does to the context is undone after it. */
  at({ x = 0, y = 0, scale = 1, angle = 0 }, draw: () => void): void {
    const { context } = this;
    context.save();
    context.translate(x, y);
    if (angle !== 0) context.rotate(angle);
    if (scale !== 1) context.scale(scale, scale);
    draw();
    context.restore();
  }

  faded(opacity: number, draw: () => void): void {
    this.context.save();
    this.context.globalAlpha *= clamp01(opacity);
    draw();
    this.context.restore();
  }

  /** Outlines the shape that was drawn last. */
  edge(colour = INK, width = 1.8): void {
    this.context.strokeStyle = colour;
    this.context.lineWidth = width;
    this.context.stroke();
  }

  oval(x: number, y: number, radiusX: number, radiusY: number, paint: Paint, angle = 0): this {
    this.context.beginPath();
    this.context.ellipse(x, y, radiusX, radiusY, angle, 0, TURN);
    return this.fill(paint);
  }

  dot(x: number, y: number, radius: number, paint: Paint): this {
    return this.oval(x, y, radius, radius, paint);
  }

  slab({ x, y, width, height }: Box, radius: number, paint: Paint): this {
    this.context.beginPath();
    this.context.roundRect(x, y, width, height, radius);
    return this.fill(paint);
  }

  polygon(points: number[], paint: Paint): this {
    this.context.beginPath();
    for (let i = 0; i < points.length; i += 2) this.context.lineTo(points[i], points[i + 1]);
    this.context.closePath();
    return this.fill(paint);
  }

  /** A polygon with its corners rounded right off. A point given twice stays sharp. */
  blob(points: number[], paint: Paint): this {
    const { context } = this;
    const { length } = points;
    context.beginPath();
    context.moveTo((points[length - 2] + points[0]) / 2, (points[length - 1] + points[1]) / 2);
    for (let i = 0; i < length; i += 2) {
      const [x, y] = [points[i], points[i + 1]];
      const next = (i + 2) % length;
      context.quadraticCurveTo(x, y, (x + points[next]) / 2, (y + points[next + 1]) / 2);
    }
    return this.fill(paint);
  }

  /** A straight line between two points, or a start followed by pairs of bend and end. */
  line(points: number[], colour: string, width: number): void {
    const { context } = this;
    context.beginPath();
    context.moveTo(points[0], points[1]);
    if (points.length === 4) context.lineTo(points[2], points[3]);
    for (let i = 2; i + 3 < points.length; i += 4) {
      context.quadraticCurveTo(points[i], points[i + 1], points[i + 2], points[i + 3]);
    }
    this.edge(colour, width);
  }

  /** It grows from (x, y); angle 0 is straight up. */
  leaf(x: number, y: number, length: number, angle: number, paint: Paint, girth = 0.42): this {
    const [dx, dy] = [Math.sin(angle) * length, -Math.cos(angle) * length];
    const [midX, midY] = [x + dx / 2, y + dy / 2];
    this.context.beginPath();
    this.context.moveTo(x, y);
    this.context.quadraticCurveTo(midX - dy * girth, midY + dx * girth, x + dx, y + dy);
    this.context.quadraticCurveTo(midX + dy * girth, midY - dx * girth, x, y);
    return this.fill(paint);
  }

  /** Adds light. `colour` is #rrggbb. */
  glow(x: number, y: number, radius: number, colour: string, strength: number): void {
    const { context } = this;
    const light = context.createRadialGradient(x, y, 0, x, y, radius);
    light.addColorStop(0, colour);
    light.addColorStop(0.35, `${colour}55`);
    light.addColorStop(1, `${colour}00`);
    this.faded(strength, () => {
      context.globalCompositeOperation = 'lighter';
      this.dot(x, y, radius, light);
    });
  }

  /** Colours spread evenly from `top` down to `bottom`. */
  shade(top: number, bottom: number, ...colours: string[]): CanvasGradient {
    const gradient = this.context.createLinearGradient(0, top, 0, bottom);
    for (const [i, colour] of colours.entries()) {
      gradient.addColorStop(i / (colours.length - 1), colour);
    }
    return gradient;
  }

  /** The size that text of this size is really drawn at. */
  legible(size: number): number {
    return Math.max(size, this.leastTextSize);
  }

  text(text: string, x: number, y: number, style: TextStyle): void {
    const { size, colour = CREAM, align = 'center', serif = false, room } = style;
    this.context.font = `bold ${this.legible(size)}px ${serif ? SERIF : SANS}`;
    this.context.textAlign = align;
    this.context.fillStyle = colour;
    this.context.fillText(text, x, y, room);
  }

  widthOf(text: string, size: number): number {
    this.context.font = `bold ${this.legible(size)}px ${SANS}`;
    return this.context.measureText(text).width;
  }

  private fill(paint: Paint): this {
    this.context.fillStyle = paint;
    this.context.fill();
    return this;
  }
}
