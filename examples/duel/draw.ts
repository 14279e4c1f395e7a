import type { View } from 'retick';
import type { Ship, State } from './game.ts';

export const ARENA = { width: 800, height: 450 };
export const SHIP_RADIUS = 16;
const COLORS = ['#4cc9f0', '#ff9e4a'];

export function draw(state: State, { canvas }: View): void {
  const pen = canvas.getContext('2d');
  if (!pen) return;
  pen.fillStyle = '#10142b';
  pen.fillRect(0, 0, ARENA.width, ARENA.height);
  pen.font = 'bold 36px system-ui, sans-serif';
  pen.textAlign = 'center';
  for (const [seat, ship] of state.ships.entries()) {
    pen.fillStyle = COLORS[seat];
    pen.fillText(String(ship.score), ARENA.width / 2 + (seat === 0 ? -50 : 50), 48);
    drawShip(pen, ship);
    for (const { owner, x, y } of state.shots) {
      if (owner === ship) pen.fillRect(x - 2, y - 2, 4, 4);
    }
  }
}

function drawShip(pen: CanvasRenderingContext2D, { x, y, angle }: Ship): void {
  pen.save();
  pen.translate(x, y);
  pen.rotate(angle);
  pen.beginPath();
  pen.moveTo(SHIP_RADIUS, 0);
  pen.lineTo(-12, 11);
  pen.lineTo(-6, 0);
  pen.lineTo(-12, -11);
  pen.fill();
  pen.restore();
}
