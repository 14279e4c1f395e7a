import type { View } from 'retick';
import { CELL, COLUMNS, cellOf, fog, forCellsInSight } from './fog.ts';
import { HEIGHT, KINDS, type Unit, WIDTH, type World } from './world.ts';

const COLOURS = { blue: '#6cb8ff', red: '#ff7a66' };
const ownFog = new Uint8Array(fog.length);

export function draw(world: World, { context }: View): void {
  // The fault: to save an array, the screen borrows the one that the computer player thinks with.
  const seen = world.tick >= world.faultFrom ? fog : ownFog;
  seen.fill(0);
  forCellsInSight(world.units, 'blue', (cell) => {
    seen[cell] = 1;
  });

  context.fillStyle = '#1d2b24';
  context.fillRect(0, 0, WIDTH, HEIGHT);
  for (let cell = 0; cell < seen.length; cell++) {
    if (seen[cell] === 0) continue;
    const column = cell % COLUMNS;
    const row = (cell - column) / COLUMNS;
    context.fillStyle = (column * 7 + row * 13) % 5 === 0 ? '#476b45' : '#41633f';
    context.fillRect(column * CELL, row * CELL, CELL, CELL);
  }
  for (const unit of world.units) {
    // Enemies in the fog show faintly, so that there is something to watch.
    context.globalAlpha = seen[cellOf(unit)] === 1 ? 1 : 0.35;
    drawUnit(context, unit);
  }
  context.globalAlpha = 1;
  context.fillStyle = '#f2f5ee';
  context.font = '15px sans-serif';
  const { blue, red } = world.kills;
  context.fillText(`Click to send the blue army.   Blue ${blue} : ${red} Red`, 12, HEIGHT - 12);
}

function drawUnit(context: CanvasRenderingContext2D, unit: Unit): void {
  const { x, y, kind, target, shot } = unit;
  context.fillStyle = COLOURS[unit.team];
  context.strokeStyle = COLOURS[unit.team];
  context.lineWidth = 1;
  if (kind === 'tank' && (target.x !== x || target.y !== y)) {
    line(context, x, y, target.x, target.y);
  }
  context.save();
  context.translate(x, y);
  context.rotate(Math.atan2(target.y - y, target.x - x));
  if (kind === 'tank') {
    context.fillRect(-9, -6, 18, 12);
    context.fillRect(0, -1.5, 16, 3);
  } else {
    context.beginPath();
    context.arc(0, 0, kind === 'scout' ? 6 : 4, 0, 2 * Math.PI);
    context.fill();
  }
  context.restore();
  const health = unit.health / KINDS[kind].health;
  if (health < 1) context.fillRect(x - 8, y - 12, 16 * health, 2);
  if (!shot) return;
  context.strokeStyle = '#ffe9a3';
  line(context, x, y, shot.x, shot.y);
}

function line(
  context: CanvasRenderingContext2D,
  x: number,
  y: number,
  toX: number,
  toY: number,
): void {
  context.beginPath();
  context.moveTo(x, y);
  context.lineTo(toX, toY);
  context.stroke();
}
