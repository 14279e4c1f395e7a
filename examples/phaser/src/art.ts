// Every texture is painted here, so the game has no image files.
import type Phaser from 'phaser';

export const WIDTH = 720;
export const HEIGHT = 540;

type Pen = CanvasRenderingContext2D;

export function paintTextures({ textures }: Phaser.Scene): void {
  const paint = (key: string, width: number, height: number, draw: (pen: Pen) => void): void => {
    const texture = textures.exists(key) ? null : textures.createCanvas(key, width, height);
    if (texture) draw(texture.context);
  };
  paint('sky', WIDTH, HEIGHT, sky);
  paint('ship', 56, 72, ship);
  paint('star', 48, 48, star);
  paint('rock', 56, 56, rock);
  paint('ring', 256, 256, (pen) =>
    glow(pen, 128, 128, 128, ['#7df0ff00', '#7df0ff00', '#7df0ff22', '#7df0ffcc', '#7df0ff00']),
  );
}

function glow(pen: Pen, x: number, y: number, radius: number, colours: string[]): void {
  const gradient = pen.createRadialGradient(x, y, 0, x, y, radius);
  for (const [index, colour] of colours.entries())
    gradient.addColorStop(index / (colours.length - 1), colour);
  pen.fillStyle = gradient;
  pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
}

function shape(pen: Pen, colour: string, path: string): void {
  pen.fillStyle = colour;
  pen.fill(new Path2D(path));
}

function sky(pen: Pen): void {
  pen.fillStyle = '#0b1130';
  pen.fillRect(0, 0, WIDTH, HEIGHT);
  glow(pen, 130, 120, 380, ['#5b2a8688', '#5b2a8600']);
  glow(pen, 640, 470, 400, ['#0f6f8a77', '#0f6f8a00']);
  // Not random, so that a change to the sky leaves the game's random numbers alone.
  for (let i = 1; i <= 140; i++) {
    pen.fillStyle = `rgba(220, 232, 255, ${0.2 + (i % 7) / 10})`;
    pen.fillRect(
      (i * i * 37) % WIDTH,
      (i * i * i * 11 + i * 53) % HEIGHT,
      1 + (i % 9 === 0 ? 1 : 0),
      1 + (i % 9 === 0 ? 1 : 0),
    );
  }
  glow(pen, 580, 120, 84, ['#ffb38a44', '#ffb38a33', '#ffb38a00']);
  shape(pen, '#c9705f', 'M536 120a44 44 0 1 0 88 0a44 44 0 1 0-88 0');
  shape(pen, '#f0a07a', 'M538 108a44 44 0 0 1 72-20a70 70 0 0 1-66 57a44 44 0 0 1-6-37');
}

function ship(pen: Pen): void {
  glow(pen, 28, 55, 17, ['#fff4c2', '#ff9f45aa', '#ff9f4500']);
  shape(pen, '#3ec6e0', 'M28 18 3 54l17-6h16l17 6z');
  shape(pen, '#eef4ff', 'M28 2c10 12 12 30 9 47H19c-3-17-1-35 9-47');
  shape(pen, '#27407a', 'M28 16c5 5 5 12 4 16h-8c-1-4-1-11 4-16');
}

function star(pen: Pen): void {
  glow(pen, 24, 24, 24, ['#ffd75eaa', '#ffd75e00']);
  shape(pen, '#ffe38a', 'm24 8 4.5 10.5 11.5 1-8.7 7.5 2.7 11-10-6-10 6 2.7-11L8 19.5l11.5-1z');
}

function rock(pen: Pen): void {
  shape(pen, '#5a5f7d', 'M18 3 40 5l13 17-4 22-19 10L9 46 2 22z');
  shape(pen, '#7b81a3', 'M18 3 40 5l7 10-17 15L6 33 2 22z');
  shape(pen, '#474b66', 'M30 41a6 6 0 1 0 12 0a6 6 0 1 0-12 0M14 18a4 4 0 1 0 8 0a4 4 0 1 0-8 0');
}
