// Fireflies are the income. They find the jar by themselves, but one that is caught pays double.
import type { Context } from 'retick';
import { BEDS, JAR, type Point } from '../layout.ts';
import { type Field, type Firefly, SECOND } from '../state.ts';
import { addEffect } from './feedback.ts';

const WORTH = 5;
const CATCH_RADIUS = 36;
const WANDER_TICKS = 6 * SECOND;
const HOMING_SPEED = 9;
// A pentatonic scale, so that any run of catches is a tune.
const NOTES = [0, 2, 4, 7, 9, 12];

export function releaseFirefly(field: Field, { x, y }: Point): void {
  field.fireflies.push({ x, y, bornAt: field.time, worth: 0 });
}

/** Whether there were any to catch. */
export function catchFireflies(field: Field, ctx: Context, { x, y }: Point): boolean {
  let caught = false;
  for (const firefly of field.fireflies) {
    if (firefly.worth > 0 || Math.abs(firefly.x - x) > CATCH_RADIUS) continue;
    if (Math.hypot(firefly.x - x, firefly.y - y) > CATCH_RADIUS) continue;
    firefly.worth = 2 * WORTH;
    addEffect(field, 'sparkle', firefly);
    caught = true;
  }
  if (caught) ctx.audio.play('chime', { pitch: 2 ** (ctx.random.pick(NOTES) / 12) });
  return caught;
}

export function advanceFireflies(field: Field, ctx: Context): void {
  if (field.time % (4 * SECOND) === SECOND) {
    const x = BEDS.x + ctx.random.int(BEDS.width);
    releaseFirefly(field, { x, y: BEDS.y + ctx.random.int(BEDS.height) });
  }
  for (let i = field.fireflies.length - 1; i >= 0; i--) {
    const firefly = field.fireflies[i];
    if (firefly.worth === 0) wander(firefly, field.time);
    else if (flyHome(firefly)) {
      field.glow += firefly.worth;
      field.fireflies.splice(i, 1);
    }
  }
}

function wander(firefly: Firefly, time: number): void {
  const age = time - firefly.bornAt;
  firefly.x += 0.4 * Math.sin(age / 55 + firefly.bornAt);
  firefly.y -= 0.08 + 12 / (age + 30);
  if (age >= WANDER_TICKS) firefly.worth = WORTH;
}

/** Whether it has arrived. */
function flyHome(firefly: Firefly): boolean {
  const dx = JAR.x - firefly.x;
  const dy = JAR.y - firefly.y;
  const distance = Math.hypot(dx, dy);
  if (distance <= HOMING_SPEED) return true;
  firefly.x += (dx / distance) * HOMING_SPEED;
  firefly.y += (dy / distance) * HOMING_SPEED;
  return false;
}
