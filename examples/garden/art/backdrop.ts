// All that never moves. It is painted once for each size of canvas.
import {
  BEDS,
  box,
  COLUMNS,
  columnX,
  groundY,
  LANE_HEIGHT,
  LANES,
  LANTERN_X,
  SCREEN,
} from '../layout.ts';
import { Pen, scatter } from './pen.ts';

const { width: WIDTH, height: HEIGHT } = SCREEN;
const TRAY_TOP = BEDS.y + BEDS.height;

// Only drawing reads this, so it may live outside the state.
const painted = new WeakMap<HTMLCanvasElement, { width: number; image: HTMLCanvasElement }>();

export function backdropFor(canvas: HTMLCanvasElement): HTMLCanvasElement {
  const known = painted.get(canvas);
  if (known?.width === canvas.width) return known.image;
  const image = canvas.ownerDocument.createElement('canvas');
  // An empty image cannot be drawn.
  image.width = Math.max(1, canvas.width);
  image.height = Math.max(1, canvas.height);
  const pen = new Pen(image.getContext('2d') as CanvasRenderingContext2D);
  pen.context.scale(canvas.width / WIDTH, canvas.height / HEIGHT);
  paint(pen);
  painted.set(canvas, { width: canvas.width, image });
  return image;
}

function paint(pen: Pen): void {
  sky(pen);
  hills(pen, 108, 20, '#8a4f8c', 1);
  hills(pen, 126, 13, '#53397a', 4);
  pen.at({ x: 820, y: 150 }, () => glasshouse(pen));
  hedge(pen);
  for (let lane = 0; lane < LANES; lane++) terrace(pen, lane);
  pen.glow(60, 360, 460, '#ff8a3a', 0.14);
  for (let lane = 0; lane < LANES; lane++) {
    pen.at({ x: LANTERN_X, y: groundY(lane) }, () => post(pen));
  }
  thicket(pen);
  pen.slab(box(0, TRAY_TOP, WIDTH, 100), 0, pen.shade(TRAY_TOP, HEIGHT, '#241c3f', '#141029'));
  pen.line([0, TRAY_TOP + 1, WIDTH, TRAY_TOP + 1], '#5a4a86', 2);
}

function sky(pen: Pen): void {
  const dusk = pen.shade(0, 130, '#191646', '#3a2a70', '#94487f', '#f79a78');
  pen.slab(box(0, 0, WIDTH, 170), 0, dusk);
  for (let i = 0; i < 130; i++) {
    const y = scatter(i, 1) ** 1.6 * 90;
    pen.faded(1 - y / 90, () => pen.dot(scatter(i) * WIDTH, y, 0.4 + scatter(i, 2), '#fff6e0'));
  }
  pen.glow(330, 76, 130, '#ffd9b0', 0.45);
  pen.dot(330, 76, 33, pen.shade(43, 109, '#fffbe8', '#ffd9a8'));
  for (const [x, y, radius] of [
    [319, 66, 6],
    [342, 82, 8],
    [324, 90, 4],
    [340, 59, 3],
  ]) {
    pen.dot(x, y, radius, '#e8b48a40');
  }
  for (const [x, y, length] of [
    [250, 88, 130],
    [300, 96, 150],
    [610, 80, 120],
    [660, 72, 90],
    [930, 78, 140],
  ]) {
    pen.slab(box(x, y, length, 7), 4, '#ffc2b033');
  }
}

function hills(pen: Pen, level: number, height: number, colour: string, phase: number): void {
  const ridge = (x: number): number =>
    level - height * (0.7 * Math.sin(x / 150 + phase) + 0.3 * Math.sin(x / 53 + 2 * phase));
  const points = [WIDTH, 170, 0, 170];
  for (let x = 0; x <= WIDTH; x += 8) points.push(x, ridge(x));
  pen.polygon(points, colour);
  for (let i = 0; i < 22; i++) {
    const x = scatter(i, phase) * WIDTH;
    pen.leaf(x, ridge(x) + 8, 16 + 4 * phase + scatter(i, 9) * 10, 0, colour, 0.3);
  }
}

function glasshouse(pen: Pen): void {
  const frame = '#2a2152';
  const lit = pen.shade(-74, 0, '#ffe9a8', '#f59a58');
  pen.glow(0, -30, 130, '#ffb060', 0.4);
  pen.polygon([-78, 0, -78, -30, -60, -44, 60, -44, 78, -30, 78, 0], lit).edge(frame, 3);
  pen.blob([-32, 0, -32, 0, -32, -74, 32, -74, 32, 0, 32, 0], lit).edge(frame, 3);
  for (let i = 0; i < 16; i++) {
    pen.leaf(-68 + i * 9, -4, 18 + scatter(i) * 20, scatter(i, 3) - 0.5, '#a8613f88', 0.3);
  }
  for (const side of [-1, 1]) {
    pen.line([side * 12, 0, side * 14, -62, 0, -74], frame, 1.5);
    for (const x of [47, 62]) pen.line([side * x, 0, side * x, -42], frame, 1.5);
  }
  pen.line([-78, -30, 78, -30], frame, 2);
  pen.line([-29, -52, 29, -52], frame, 1.5);
  pen.line([0, -74, 0, -84], frame, 2.5);
}

function hedge(pen: Pen): void {
  for (const [row, colour] of ['#2b2c5e', '#1f3a55'].entries()) {
    for (let x = 0; x < WIDTH + 20; x += 21) {
      pen.dot(x, 152 + row * 8 - scatter(x, row) * 7, 13 + scatter(x, row + 5) * 7, colour);
    }
  }
  for (let i = 0; i < 70; i++) {
    pen.dot(scatter(i, 21) * WIDTH, 138 + scatter(i, 22) * 14, 1.5, i % 2 ? '#f3a6c8' : '#a9b6f5');
  }
}

function terrace(pen: Pen, lane: number): void {
  const top = BEDS.y + lane * LANE_HEIGHT;
  const brink = top + LANE_HEIGHT - 14;
  const [far, near] = lane % 2 ? ['#1b4450', '#2d7566'] : ['#1d4a54', '#337f68'];
  pen.slab(box(0, top, WIDTH, LANE_HEIGHT), 0, pen.shade(top, brink, far, near));
  pen.slab(box(0, top, WIDTH, 16), 0, pen.shade(top, top + 16, '#0d1430a0', '#0d143000'));
  for (let i = 0; i < 120; i++) {
    const [x, y] = [scatter(i, lane + 30) * WIDTH, top + 12 + scatter(i, lane + 40) * 54];
    const colour = i % 3 ? '#5fb88a30' : '#0f2f4048';
    for (const lean of [-0.5, 0, 0.5]) pen.leaf(x, y, 8 - 4 * Math.abs(lean), lean, colour, 0.25);
    if (i % 9 === 0) pen.dot(x, y - 8, 1.7, ['#ffe9b0', '#f3a6c8', '#b8c4ff'][(i / 9) % 3]);
  }
  border(pen, top + 17, lane);
  for (let column = 0; column < COLUMNS; column++) {
    const [x, y] = [columnX(column), groundY(lane)];
    pen.oval(x, y - 1, 31, 10, '#2f2438d0');
    pen.oval(x, y - 2.5, 28, 7.5, pen.shade(y - 10, y + 5, '#6a4c4e', '#453442'));
    for (let i = 0; i < 7; i++) {
      const [along, across] = [scatter(i, x + y), scatter(x + y, i)];
      pen.oval(x - 20 + 40 * along, y - 6 + 8 * across, 2.2, 1.1, i % 2 ? '#8f6a5e' : '#2f2438');
    }
  }
  wall(pen, brink, lane);
}

/** Ferns and lupins at the foot of the wall behind, kept dim so that they pass for scenery. */
function border(pen: Pen, foot: number, lane: number): void {
  for (let i = 0; i < 17; i++) {
    const x = (i + scatter(i, lane + 60)) * 66;
    for (let frond = -2; frond <= 2; frond++) {
      const colour = frond % 2 ? '#27626a' : '#2f7470';
      pen.leaf(x, foot, 15 + 8 * scatter(i, frond + lane), frond * 0.5, colour, 0.26);
    }
    if (scatter(i, lane + 70) < 0.55) continue;
    for (let bud = 0; bud < 5; bud++) {
      pen.dot(
        x + 4 + (bud % 2) * 2,
        foot - 10 - bud * 3.4,
        3 - bud * 0.4,
        i % 2 ? '#8a6fb8' : '#b0709f',
      );
    }
  }
}

function wall(pen: Pen, top: number, lane: number): void {
  pen.slab(box(0, top, WIDTH, 14), 0, '#1f1f3d');
  for (let x = -10, i = 0; x < WIDTH; i++) {
    const length = 20 + scatter(i, lane) * 26;
    const stone = ['#55557f', '#484a73', '#615d88'][Math.floor(scatter(i, lane + 9) * 3)];
    pen.slab(box(x, top + 1, length - 2, 12.5), 4, pen.shade(top, top + 16, stone, '#30305a'));
    x += length;
  }
  for (let x = 0; x < WIDTH; x += 7) {
    pen.oval(x, top, 6, 1.5 + scatter(x, lane) ** 3 * 5, lane % 2 ? '#2d7566' : '#337f68');
  }
}

/** The crook that a lantern hangs from. */
function post(pen: Pen): void {
  pen.oval(-22, 2, 20, 5, '#10203860');
  pen.line([-30, 2, -32, -30, -30, -50, -28, -68, -12, -66, 0, -64, 0, -54], '#2a1c30', 4.5);
  pen.line([-29, 0, -31, -30, -29, -50], '#8a5a48', 1.2);
  for (const [i, angle] of [-1.1, -0.5, 0.4, 1].entries()) {
    pen.leaf(-30, 3, 20 - (i % 2) * 4, angle, i % 2 ? '#5aa86e' : '#3d8a62');
  }
}

/** The dark that the pests come out of. */
function thicket(pen: Pen): void {
  const dark = pen.context.createLinearGradient(WIDTH - 260, 0, WIDTH, 0);
  dark.addColorStop(0, '#150f3800');
  dark.addColorStop(1, '#150f38b0');
  pen.slab(box(WIDTH - 260, BEDS.y, 260, BEDS.height), 0, dark);
  for (let i = 0; i < 64; i++) {
    const y = BEDS.y + 10 + scatter(i, 50) * BEDS.height;
    const colour = ['#1c1d4a', '#262a5c', '#17163a'][i % 3];
    pen.leaf(WIDTH + 10, y, 40 + scatter(i, 51) * 40, -0.4 - scatter(i, 52) * 1.2, colour, 0.3);
  }
}
