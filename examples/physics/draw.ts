import type { View } from 'retick';
import type { State } from './game.ts';
import { BASKET, HEIGHT, type Scene, WIDTH } from './scene.ts';

const FIXED_COLOURS: Record<string, string> = { mill: '#f4f1de', basket: '#81b29a' };
const SHAPE_COLOURS = ['#e07a5f', '#f2cc8f', '#6fb1e0', '#c792ea'];

export function draw({ scene, caught, missed }: State, { context }: Pick<View, 'context'>): void {
  context.fillStyle = '#1d2033';
  context.fillRect(0, 0, WIDTH, HEIGHT);
  context.fillStyle = '#81b29a33';
  context.fillRect(BASKET.left, HEIGHT - 85, BASKET.right - BASKET.left, 85);
  drawBodies(scene, context);
  context.fillStyle = '#f4f1de';
  context.font = '20px sans-serif';
  context.fillText(`Caught ${caught} of ${caught + missed}`, 20, HEIGHT - 48);
  context.font = '14px sans-serif';
  context.fillText('Click to blow the shapes into the green basket', 20, HEIGHT - 22);
}

export function drawBodies(scene: Scene, context: CanvasRenderingContext2D): void {
  for (const { vertices, isStatic, label } of scene.bodies) {
    context.fillStyle = isStatic
      ? (FIXED_COLOURS[label] ?? '#5c6185')
      : SHAPE_COLOURS[vertices.length % SHAPE_COLOURS.length];
    context.beginPath();
    for (const { x, y } of vertices) context.lineTo(x, y);
    context.fill();
  }
}
