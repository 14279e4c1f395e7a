// Shots, fireflies and particles. The state has one entry for a whole burst: where each spark is
// follows from the burst's age.
import { EFFECT_TICKS } from '../rules/feedback.ts';
import { SHOTS } from '../species.ts';
import type { Effect, EffectKind, Firefly, Shot } from '../state.ts';
import { clamp01, type Pen, scatter, TURN } from './pen.ts';

/** Sparks take the first two colours in turn. A third is the colour of a flash behind them. */
type Burst = { colours: string[]; count: number; reach: number; size: number; fall: number };

const WATER = ['#c8f6ff', '#5cc8f2'];
const BURSTS: Record<EffectKind, Burst> = {
  poof: { colours: ['#f4e8ff', '#f3a6c8'], count: 6, reach: 24, size: 6, fall: -14 },
  splash: { colours: [...WATER, '#3fa8ff'], count: 9, reach: 60, size: 4, fall: 0 },
  blaze: { colours: ['#ffe27a', '#ff7a3d', '#ff8a3c'], count: 10, reach: 52, size: 6, fall: -26 },
  soil: { colours: ['#8a6450', '#7fdc8a'], count: 12, reach: 42, size: 4.5, fall: 14 },
  sparkle: { colours: ['#fff6b8', '#d6ff7a', '#e4ff7a'], count: 8, reach: 34, size: 3, fall: 20 },
  water: { colours: WATER, count: 14, reach: 36, size: 4, fall: 30 },
  snuff: { colours: ['#8d86b0', '#ff7a5d', '#ff4a4a'], count: 14, reach: 60, size: 10, fall: -40 },
};

export function drawEffect(pen: Pen, { kind, x, y, bornAt }: Effect, time: number): void {
  const { colours, count, reach, size, fall } = BURSTS[kind];
  const age = clamp01((time - bornAt) / EFFECT_TICKS);
  const spread = 1 - (1 - age) ** 3;
  if (colours[2]) pen.glow(x, y - 8, reach * (0.7 + 0.6 * spread), colours[2], 0.8 * (1 - age));
  for (let i = 0; i < count; i++) {
    const angle = ((i + scatter(i + x, bornAt)) / count) * TURN;
    const distance = reach * spread * (0.45 + 0.55 * scatter(bornAt, i + x));
    const rise = Math.sin(angle) * distance * 0.55 - 12 * spread + fall * age * age;
    pen.dot(x + Math.cos(angle) * distance, y + rise, size * (1 - age), colours[i % 2]);
  }
  if (kind !== 'sparkle') return;
  pen.faded(3 - 3 * age, () =>
    pen.text('+10', x, y - 14 - 22 * spread, { size: 17, colour: '#f4ffb0' }),
  );
}

export function drawShot(pen: Pen, shot: Shot, ground: number, alpha: number): void {
  const { kind, from, to } = shot;
  const x = shot.x + SHOTS[kind].speed * alpha;
  if (kind === 'seed') {
    const y = ground - 20 - 16 * Math.exp((from - x) / 70) + 3 * Math.sin(x / 26 + from);
    pen.line([x + 5, y, x - 6, y], '#fff4dc', 1.4);
    for (const fan of [-5, 0, 5]) {
      pen.line([x - 6, y, x - 13 + Math.abs(fan) / 2, y + fan], '#ffffffd0', 1.6);
    }
    pen.oval(x + 6, y, 4.2, 2.4, '#ffd866');
    return;
  }
  const heightAt = (along: number): number => {
    const part = clamp01((along - from) / (to - from));
    return ground - 50 + 42 * part - Math.min(70, (to - from) / 4) * 4 * part * (1 - part);
  };
  const [core, tail] = kind === 'dew' ? ['#d8faff', '#4fc0ff'] : ['#fff0a8', '#ff7a3d'];
  pen.glow(x, heightAt(x), 22, tail, 0.7);
  for (let i = 3; i >= 0; i--) {
    const along = Math.max(from, x - i * 7);
    pen.dot(along, heightAt(along), 6 - i * 1.3, i === 0 ? core : tail);
  }
}

export function drawFirefly(pen: Pen, { x, y, bornAt, worth }: Firefly, time: number): void {
  const size = worth > 0 ? 0.7 : Math.min(1, (time - bornAt) / 30);
  const flap = 0.4 * Math.sin(time * 0.7 + bornAt);
  pen.at({ x, y, scale: size }, () => {
    pen.glow(0, 2, 34, '#d8ff5e', 0.75 + 0.2 * Math.sin(time / 12 + bornAt));
    for (const side of [-1, 1]) pen.leaf(0, -3, 13, side * (1.1 + flap), '#ffffffb0');
    pen.oval(0, 3, 5, 6.2, '#fbffc8');
    pen.dot(0, -4, 3.2, '#3a2a4a');
  });
}
