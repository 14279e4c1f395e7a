import type { Context } from 'retick';
import type { Point } from '../layout.ts';
import { VARIANTS } from '../sounds.ts';
import type { EffectKind, Field, State } from '../state.ts';

export const EFFECT_TICKS = 60;

export function addEffect(field: Field, kind: EffectKind, { x, y }: Point): void {
  field.effects.push({ kind, x, y, bornAt: field.time });
}

export function expireEffects({ effects, time }: Field): void {
  while (effects.length > 0 && time - effects[0].bornAt >= EFFECT_TICKS) effects.shift();
}

export function notify(state: State, text: string): void {
  state.notice = { text, tick: state.tick };
}

export function refuse(state: State, ctx: Context, why: string): void {
  notify(state, why);
  ctx.audio.play('refuse');
}

/**
 * Plays one of a sound's variants, unless one is playing already. So whether the generator is drawn
 * from depends on `isPlaying`. That is safe, because retick answers it from ticks, not from the
 * speakers.
 */
export function playVariant(ctx: Context, sound: keyof typeof VARIANTS): void {
  const variants = VARIANTS[sound];
  if (variants.some((name) => ctx.audio.isPlaying(name))) return;
  ctx.audio.play(ctx.random.pick(variants), { pitch: 0.9 + ctx.random.int(21) / 100 });
}
