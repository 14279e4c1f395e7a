// Small things that several parts of the screen show. Each is drawn about the origin.
import { box } from '../layout.ts';
import type { Ware } from '../species.ts';
import { INK, type Pen, scatter, TURN } from './pen.ts';
import { face } from './plants.ts';

export function lantern(pen: Pen, brightness: number): void {
  pen.glow(0, 20, 44 + 30 * brightness, '#ff8a30', 0.6 * brightness);
  pen.line([0, 0, 0, 6], INK, 2);
  pen.oval(0, 21, 15, 16, '#5a3350');
  pen.faded(0.15 + brightness, () =>
    pen.oval(0, 21, 15, 16, pen.shade(5, 37, '#ffb04a', '#fff2b8', '#ff8a48')),
  );
  pen.edge();
  pen.oval(0, 21, 7, 16, '#ffffff20').edge('#b8503a70', 1);
  for (const y of [3, 35]) pen.slab(box(-7, y, 14, 4.5), 2, '#7a2f3f').edge(INK, 1.3);
  pen.line([0, 40, 0, 46], '#e2554a', 2.4);
}

export function flame(pen: Pen, lit: boolean, lick: number): void {
  pen.blob([-8, 9, -6, -2, lick, -11, lick, -11, 6, -2, 8, 9], lit ? '#ffa33c' : '#ffffff22');
  if (lit) pen.oval(0, 4, 2.8, 4, '#fff3b0');
}

export function jar(pen: Pen, flies: number, time: number): void {
  pen.glow(0, 4, 44, '#d8ff5e', 0.15 + flies / 24);
  pen.slab(box(-18, -18, 36, 44), 11, '#bfe8ff28').edge('#cfeaffb0', 2);
  pen.slab(box(-14, -26, 28, 9), 3, '#c9905a').edge();
  for (let i = 0; i < flies; i++) {
    const x = 11 * Math.sin(time * (0.6 + scatter(i)) + i * 2);
    pen.dot(x, 5 + 14 * Math.sin(time * (0.5 + scatter(i, 1)) + i), 2.2, '#f4ffa8');
  }
  pen.line([-12, -8, -12, 8], '#ffffff70', 2.4);
}

export function pearl(pen: Pen, x: number, y: number, radius: number): void {
  pen.dot(x, y, radius, pen.shade(y - radius, y + radius, '#ffffff', '#e0b8ec')).edge(INK, 1.2);
  pen.dot(x - radius / 3, y - radius / 3, radius / 4, '#fff');
}

export function droplet(pen: Pen): void {
  pen.blob([-9, 8, -6, -2, 0, -11, 0, -11, 6, -2, 9, 8], '#6fd6ff').edge(INK, 1.3);
  pen.oval(-2.4, 2.5, 1.3, 2.2, '#fff');
}

export function trowel(pen: Pen): void {
  pen.at({ y: -26, angle: 0.6 }, () => {
    pen.slab(box(-4.5, -28, 9, 22), 4, '#d98a52').edge();
    pen.blob([-13, -4, -13, -4, 13, -4, 13, -4, 12, 14, 0, 28, 0, 28, -12, 14], '#cfd6ee').edge();
    pen.line([0, -6, 0, 12], '#7f86b0', 2.4);
  });
}

export function moonflower(pen: Pen, stage: number, thirsty: boolean, time: number): void {
  const [x, y] = thirsty ? [13, -40] : [2 * Math.sin(time * 1.5), -38 - 2 * stage];
  const green = thirsty ? '#9a9a62' : '#6fcf7c';
  pen.line([0, -18, -3, thirsty ? -58 : -30, x, y], green, 3);
  for (const side of [-1, 1]) {
    pen.leaf(0, -22, 15, side * (thirsty ? 1.75 : 1), green).edge(INK, 1.2);
  }
  if (!thirsty) pen.glow(x, y, 20 + 6 * stage, '#b8c4ff', 0.55);
  const petals = 4 + stage;
  for (let i = 0; i < petals; i++) {
    const angle = thirsty ? 2.2 + (1.6 * i) / petals : (i / petals) * TURN;
    pen.leaf(x, y, 12 + 2 * stage, angle, thirsty ? '#c9bfd8' : '#f4f1ff', 0.6).edge(INK, 1);
  }
  if (!thirsty) pen.dot(x, y, 3.4, '#ffd866');
  pen.polygon([-13, -16, 13, -16, 10, 0, -10, 0], '#c96a4a').edge();
  pen.slab(box(-16, -21, 32, 7), 2.5, '#e58a5e').edge();
}

/** Toadflax, who keeps the stall. */
export function toad(pen: Pen, time: number): void {
  pen.blob([-30, 2, -26, -36, 26, -36, 30, 2], '#8fbf5a').edge();
  pen.oval(0, -7, 16, 8 + Math.sin(time * 2.5), '#f0eab8');
  for (const side of [-1, 1]) {
    pen.oval(side * 20, 0, 9, 4, '#7aab4c').edge();
    pen.dot(side * 14, -34, 8, '#8fbf5a').edge();
    pen.dot(side * 14, -34, 5, '#fff3b0');
    pen.oval(side * 14, -34, 3.4, time % 5 < 0.15 ? 0.4 : 2, INK);
    pen.oval(side * 19, -21, 3.5, 2, '#ff6f9170');
  }
  pen.line([-13, -22, 0, -14, 13, -22], INK, 1.8);
  pen.blob([-10, -40, -8, -58, 8, -58, 10, -40], '#8f5fc8').edge();
  pen.oval(0, -41, 13, 3, '#7447ad').edge();
}

export function ware(pen: Pen, kind: Ware, time: number): void {
  if (kind === 'swarm') jar(pen, 12, time);
  else if (kind === 'oil') pen.at({ y: -26, scale: 1.15 }, () => lantern(pen, 0.6));
  else {
    pen.glow(0, 8, 44, '#c58aff', 0.6);
    pen.slab(box(-5, -28, 10, 9), 2, '#c9905a').edge();
    pen
      .blob(
        [-6, -21, -6, -21, 6, -21, 6, -21, 6, -8, 24, 4, 18, 27, -18, 27, -24, 4, -6, -8],
        pen.shade(-20, 26, '#f0e4ff', '#b98aff', '#7a55e0'),
      )
      .edge();
    face(pen, 0, 9, { time, kick: 0, level: 1 });
  }
}
