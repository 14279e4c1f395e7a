// Each plant is drawn with its root at the origin.
import type { PlantKind } from '../species.ts';
import { INK, type Pen, TURN } from './pen.ts';

/** `time` is in seconds. `kick` falls from 1 to 0 after the plant has acted. */
type Pose = { time: number; kick: number; level: number };

const STEM = '#6fcf7c';
const LEAF = '#4fb56e';

export function drawPlant(pen: Pen, kind: PlantKind, pose: Pose): void {
  const breath = 0.02 * Math.sin(pose.time * 2.4) - 0.14 * Math.sin(pose.kick * Math.PI);
  const size = 0.86 + 0.07 * pose.level;
  pen.at({ scale: size }, () => {
    pen.context.transform(1 - breath, 0, 0.04 * Math.sin(pose.time * 1.3), 1 + breath, 0, 0);
    PAINTERS[kind](pen, pose);
  });
}

export function face(pen: Pen, x: number, y: number, { time, kick }: Pose): void {
  const blinking = time % 4.3 < 0.13;
  for (const side of [-1, 1]) {
    pen.oval(x + side * 8, y + 4, 2.8, 1.7, '#ff6f9170');
    pen.oval(x + side * 4.6, y, 1.9, blinking ? 0.5 : 2.6, INK);
    if (!blinking) pen.dot(x + side * 4.6 + 0.6, y - 1, 0.8, '#fff');
  }
  if (kick > 0) pen.oval(x + 0.5, y + 5, 1.8, 2.3, INK);
  else pen.line([x - 2, y + 4, x, y + 6.4, x + 2, y + 4], INK, 1.2);
}

function stalk(pen: Pen, points: number[]): void {
  pen.line(points, INK, 6.6);
  pen.line(points, STEM, 3.4);
}

function rosette(pen: Pen, x: number, level: number): void {
  for (let pair = level - 1; pair >= 0; pair--) {
    for (const side of [-1, 1]) {
      pen.leaf(x, 0, 21 + pair, side * (1.25 - pair * 0.36), pair % 2 ? STEM : LEAF).edge();
    }
  }
}

function tuffet(pen: Pen, pose: Pose): void {
  const x = -5 * pose.kick;
  stalk(pen, [0, 0, -4, -14, x, -28]);
  rosette(pen, 0, pose.level);
  const fluff = ['#f4f1ff', '#ffdcef', '#c9f7ee'][pose.level - 1];
  pen.dot(x, -38, 21, `${fluff}38`);
  for (let i = 0; i < 18; i++) {
    const angle = (i / 18) * TURN + 0.08 * Math.sin(pose.time * 2);
    const reach = i % 2 ? 18 : 22 + 4 * pose.kick;
    const [tipX, tipY] = [x + Math.cos(angle) * reach, -38 + Math.sin(angle) * reach];
    pen.line([x + Math.cos(angle) * 13, -38 + Math.sin(angle) * 13, tipX, tipY], `${fluff}c0`, 1.2);
    pen.dot(tipX, tipY, i % 2 ? 2.4 : 3.1, fluff);
  }
  pen.dot(x, -38, 13.5, pen.shade(-50, -24, '#ffffff', fluff, '#c9bfee')).edge();
  face(pen, x + 1.5, -39, pose);
}

function glowbell(pen: Pen, pose: Pose): void {
  stalk(pen, [-12, 0, -24, -40, -12, -55, 2, -66, 7, -52]);
  rosette(pen, -12, pose.level);
  const swing = 0.1 * Math.sin(pose.time * 2) + 0.5 * pose.kick * Math.sin(pose.kick * 9);
  pen.at({ x: 7, y: -53, angle: swing }, () => {
    pen.glow(0, 34, 26 + 4 * pose.level, '#ffe27a', 0.6 + 0.3 * pose.kick);
    pen.dot(0, 34, 5.5, '#fff6b8');
    const skirt = [22, 33, 22, 33, 13, 36, 8, 29, 0, 39, -8, 29, -13, 36, -22, 33, -22, 33];
    const petals = pen.shade(0, 36, '#8f7bf0', '#b9a4ff', '#ffd9f2');
    pen.blob([-14, 24, -16, 0, 16, 0, 14, 24, ...skirt], petals).edge();
    for (const angle of [2.1, 3.14, 4.2]) pen.leaf(0, -1, 10, angle, LEAF).edge(INK, 1.2);
    face(pen, 0, 18, pose);
  });
}

function bristle(pen: Pen, pose: Pose): void {
  for (let i = -3; i <= 3; i++) {
    const length = 19 + 2 * pose.level - Math.abs(i);
    pen.leaf(i, -34, length, i * 0.24, i % 2 ? '#e067c8' : '#f59ae0', 0.24).edge(INK, 1.2);
  }
  const spikes = Array.from({ length: 28 }, (_, i) => {
    const radius = i % 2 ? 20 : 26 + pose.level;
    const angle = (i / 28) * TURN;
    return [Math.cos(angle) * radius, Math.min(1, -19 + Math.sin(angle) * radius * 0.92)];
  });
  pen.polygon(spikes.flat(), '#d6eeb0').edge();
  pen.oval(0, -19, 21, 19, pen.shade(-38, 0, '#8fd672', '#3c9160'));
  for (const [x, y] of [
    [-13, -25],
    [-5, -32],
    [6, -33],
    [-14, -13],
    [-6, -6],
  ]) {
    pen.line([x - 2, y + 1, x, y - 3, x + 2, y + 1], '#2c6f52', 1.2);
  }
  face(pen, 4, -19, pose);
  for (const side of [-1, 1]) pen.line([4 + side * 8, -25.5, 4 + side * 2.5, -23.5], INK, 1.6);
}

function dewcap(pen: Pen, pose: Pose): void {
  pen.glow(0, -34, 44, '#4fd8ff', 0.3);
  for (let i = 1; i < pose.level; i++) {
    const x = i === 1 ? -20 : 21;
    pen.oval(x, -4, 3.5, 6, '#f3ecdc').edge();
    pen.blob([x - 11, -6, x - 6, -18, x + 6, -18, x + 11, -6], '#5cc8f2').edge();
  }
  pen
    .blob([-16, 2, -11, -34, 11, -34, 16, 2], pen.shade(-28, 0, '#c9c6e0', '#fff6e4', '#f3e6d0'))
    .edge();
  const cap = pen.shade(-54, -22, '#8cf0ff', '#3b8fe6');
  pen.blob([-33, -22, -22, -47, 0, -55, 22, -47, 33, -22, 0, -27], cap).edge();
  for (const [x, y, radius] of [
    [-14, -37, 4.5],
    [2, -45, 3.5],
    [15, -35, 4],
    [0, -33, 2.3],
  ]) {
    pen.oval(x, y, radius, radius * 0.8, '#eaffffe0');
  }
  face(pen, 1, -15, pose);
}

function emberpod(pen: Pen, pose: Pose): void {
  rosette(pen, 0, pose.level);
  pen.glow(0, -28, 50, '#ff8a3c', 0.4);
  const lick = 3 * Math.sin(pose.time * 9);
  const tip = -60 - 2 * pose.level;
  pen.blob([-9, -42, lick, tip, lick, tip, 9, -42], '#ffb43c');
  pen.blob([-4, -42, lick / 2, tip + 7, lick / 2, tip + 7, 4, -42], '#fff3b0');
  const husk = pen.shade(-48, -2, '#ffb34d', '#ff7a3d', '#d8413f');
  pen
    .blob(
      [
        0, -1, -25, -7, -21, -32, -6, -42, -7, -49, -7, -49, 0, -45, 7, -49, 7, -49, 6, -42, 21,
        -32, 25, -7,
      ],
      husk,
    )
    .edge();
  for (const side of [-1, 1]) {
    pen.line([side * 3, -42, side * 22, -22, side * 9, -5], '#b8343a70', 1.3);
  }
  pen.oval(1, -20, 11, 10, '#ffe08a90');
  face(pen, 2, -22, pose);
}

const PAINTERS = { tuffet, glowbell, bristle, dewcap, emberpod };
