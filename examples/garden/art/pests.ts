// Each pest faces left and stands on the origin. `gait` is an angle that turns as it moves.
import type { PestKind } from '../species.ts';
import { INK, type Pen } from './pen.ts';

/** Gives the colour to use for a pest's own: paler when it is hit, and blue when it is chilled. */
export type Tint = (colour: string) => string;

export function drawPest(pen: Pen, kind: PestKind, gait: number, tint: Tint): void {
  PAINTERS[kind](pen, gait, tint);
}

function eye(pen: Pen, x: number, y: number, radius: number): void {
  pen.dot(x, y, radius, '#fff8d8').edge(INK, 1.3);
  pen.dot(x - radius * 0.35, y + radius * 0.1, radius * 0.48, INK);
}

function eyeStalks(pen: Pen, x: number, y: number, gait: number, colour: string): void {
  for (const side of [1, -1]) {
    const tipX = x + side * 6 + Math.sin(gait + side) * 1.5;
    pen.line([x + side * 3, y, tipX, y - 12], INK, 5.5);
    pen.line([x + side * 3, y + 2, tipX, y - 12], colour, 2.6);
    eye(pen, tipX, y - 14, 4.6);
    pen.line([tipX - 5, y - 16.5, tipX + 4, y - 19.5], INK, 2);
  }
}

function slub(pen: Pen, gait: number, tint: Tint): void {
  const hump = 3 * Math.sin(gait);
  const tail = 34 - hump;
  const skin = tint('#e2679a');
  pen
    .blob([-28, 2, -29, -28, -8, -29, -3, -17, 12, -20 - hump, tail, 0, tail, 0, 0, 2], skin)
    .edge();
  pen.line([-21, -2, 0, 0, tail - 9, -2], tint('#ffc0cf'), 3);
  for (const [x, y] of [
    [2, -12],
    [11, -11],
    [18, -6],
  ])
    pen.oval(x, y - hump / 3, 2.8, 2, '#8f2f6a80');
  eyeStalks(pen, -18, -25, gait, skin);
  pen.line([-26, -14, -21, -17, -15, -13], INK, 1.6);
  pen.polygon([-23, -15, -21.5, -11, -19.5, -15], '#fff');
}

function skitter(pen: Pen, gait: number, tint: Tint): void {
  for (let leg = -1; leg <= 1; leg++) {
    pen.line([leg * 4, -6, leg * 8 + 3 * Math.sin(gait * 2 + leg * 2), 1], INK, 2);
  }
  pen.oval(1, -10, 10.5, 8, tint('#f2554a')).edge();
  pen.oval(4, -13.5, 4, 1.8, '#ffffff60', 0.3);
  eye(pen, -6, -11, 4.2);
}

function curlicue(pen: Pen, gait: number, tint: Tint): void {
  const skin = tint('#c3c96a');
  const tail = 34 - 2 * Math.sin(gait);
  pen.blob([-32, 2, -33, -26, -15, -27, -12, -10, tail, -2, tail, 1, 0, 2], skin).edge();
  eyeStalks(pen, -24, -23, gait, skin);
  pen.line([-30, -12, -26, -15, -21, -12], INK, 1.6);
  pen.at({ x: 6, y: -24, angle: 0.06 * Math.sin(gait) }, () => {
    pen.dot(0, 0, 21, tint('#c97b4a')).edge();
    pen.dot(1.5, -1.5, 15, tint('#e6a868'));
    const whorl = [
      -14, 15, -22, -14, 1, -16, 17, -15, 16, 1, 14, 12, 2, 11, -8, 9, -7, -1, -5, -8, 2, -7, 8, -5,
      6, 1, 4, 4, 1, 2,
    ];
    pen.line(whorl, '#6b3535', 2.2);
  });
}

function dustwing(pen: Pen, gait: number, tint: Tint): void {
  const wing = (colour: string, lean: number): void =>
    pen.at({ y: -3, angle: lean }, () => {
      pen.context.scale(1, 0.62 + 0.38 * Math.sin(gait * 2.5));
      pen.blob([0, 2, 0, 2, -12, -30, 20, -36, 19, -16, 32, -10, 20, 4], tint(colour)).edge();
      pen.dot(6, -20, 5.5, '#5b3f8f');
      pen.dot(6, -20, 2.4, '#ffd866');
    });
  pen.at({ y: -32 + 3 * Math.sin(gait) }, () => {
    wing('#b07fd0', -0.45);
    pen.oval(6, 2, 14, 6.5, tint('#b9a58f'), 0.25).edge();
    wing('#f0c8f0', 0.1);
    pen.line([-11, -5, -13, -17, -22, -17], '#f3e6d0', 1.8);
    pen.dot(-9, 0, 8, tint('#f3e6d0')).edge();
    eye(pen, -12, -1, 4);
  });
}

function gnarl(pen: Pen, gait: number, tint: Tint): void {
  for (let i = 0; i < 3; i++) {
    const [x, step] = [i * 22 - 14, 6 * Math.sin(gait + i * 2.1)];
    const leg = [x, -18, x + 14 + step, -14, x + 6 + step, 2];
    pen.line(leg, INK, 7);
    pen.line(leg, tint('#6f5fd0'), 3.4);
  }
  const jaw = 3 * Math.sin(gait * 1.5);
  const horn = tint('#f0d9a8');
  pen.blob([-36, -20, -58, -18, -68, -22 + jaw, -68, -22 + jaw, -58, -4, -34, -10], horn).edge();
  pen
    .blob(
      [
        -38,
        -26,
        -66,
        -32,
        -66,
        -64 - jaw,
        -66,
        -64 - jaw,
        -55,
        -42,
        -52,
        -54,
        -52,
        -54,
        -46,
        -40,
        -32,
        -38,
      ],
      horn,
    )
    .edge();
  pen.blob([-24, -8, -24, -62, 34, -64, 58, -8, 14, -9], tint('#5a48b8')).edge(INK, 2.4);
  pen.line([-8, -46, 12, -60, 32, -44], '#b9f0ff90', 4);
  pen.line([-18, -22, 16, -30, 45, -20], '#2c2170', 2);
  for (const x of [-4, 12, 28]) pen.dot(x, -36 + Math.abs(x - 12) / 8, 3.2, '#7ff0d0');
  pen.oval(-29, -25, 17, 16, tint('#41358f')).edge(INK, 2.4);
  eye(pen, -34, -27, 6);
  pen.line([-42, -30, -27, -36], INK, 4);
}

const PAINTERS = { slub, skitter, curlicue, dustwing, gnarl };
