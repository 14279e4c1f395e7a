import type { Context } from 'retick';
import { LANES, SCREEN } from '../layout.ts';
import type { PestKind } from '../species.ts';
import { type Field, LONG_AGO, SECOND, type State } from '../state.ts';
import { saveProfile } from './profile.ts';

export const WAVES_IN_A_NIGHT = 12;
export const WAVE_TICKS = 36 * SECOND;
/** How much of a night's wave brings pests. The rest of it is a breather. */
const MARCH_TICKS = 24 * SECOND;
const THRONG = 150;
const FIRST_WAVE_AT = 6 * SECOND;

/** Wave n draws from the first n of these. */
const ROSTER: PestKind[] = [
  'slub',
  'skitter',
  'slub',
  'curlicue',
  'dustwing',
  'skitter',
  'curlicue',
  'dustwing',
];

export function advanceWaves(state: State, ctx: Context): void {
  const { field } = state;
  const due = field.wave === 0 ? FIRST_WAVE_AT : field.waveAt + WAVE_TICKS;
  if (field.time >= due && !isLastWave(field)) beginWave(state, ctx);
  if (field.wave === 0) return;
  if (field.mode === 'endless') spawnSwarm(field, ctx);
  else spawnMarch(field, ctx);
}

export function isNightOver(field: Field): boolean {
  const marched = isLastWave(field) && field.time - field.waveAt >= MARCH_TICKS;
  return marched && field.lanes.every(({ pests }) => pests.length === 0);
}

export function isLastWave({ mode, wave }: Field): boolean {
  return mode === 'night' && wave === WAVES_IN_A_NIGHT;
}

function beginWave(state: State, ctx: Context): void {
  const { field } = state;
  field.wave++;
  field.waveAt = field.time;
  // The player can jump to a marker, and an assert is checked even when the state is not.
  ctx.marker(`wave ${field.wave}`);
  ctx.assert('score', field.score);
  ctx.audio.play('horn');
  if (field.wave > 1) {
    field.toughness *= field.mode === 'night' ? 1.1 : endlessGrowth(field);
    state.profile.pearls++;
    saveProfile(state, ctx);
  }
  if (field.wave % 4 === 0) {
    for (let i = 0; i < Math.min(3, field.wave / 4); i++) spawn(field, ctx, 'gnarl', 1);
  }
}

/** The swarm hardens fast while it is being thinned out, and slowly once it throngs the beds. */
function endlessGrowth({ lanes }: Field): number {
  const crowd = lanes.reduce((sum, { pests }) => sum + pests.length, 0);
  return crowd < THRONG ? 1.12 : 1.02;
}

function spawnMarch(field: Field, ctx: Context): void {
  const age = field.time - field.waveAt;
  const gap = Math.round(MARCH_TICKS / (1 + 2 * field.wave + field.wave ** 2 / 6));
  if (age >= MARCH_TICKS || age % gap !== 0) return;
  const kind = ROSTER[ctx.random.int(Math.min(field.wave, ROSTER.length))];
  spawn(field, ctx, kind, kind === 'skitter' ? 3 + ctx.random.int(3) : 1);
}

function spawnSwarm(field: Field, ctx: Context): void {
  if (field.time % 36 === 0) spawn(field, ctx, 'skitter', 4 + ctx.random.int(4));
  if (field.time % 70 === 0) spawn(field, ctx, ctx.random.pick(ROSTER), 1);
}

function spawn(field: Field, ctx: Context, kind: PestKind, count: number): void {
  // The first wave keeps to the middle terraces.
  const gentle = field.mode === 'night' && field.wave === 1;
  const { pests } = field.lanes[gentle ? 1 + ctx.random.int(3) : ctx.random.int(LANES)];
  for (let i = 0; i < count; i++) {
    const x = SCREEN.width + (kind === 'gnarl' ? 80 : 30) + i * 16 + ctx.random.int(12);
    pests.push({ kind, id: field.spawned++, x, health: 1, slowUntil: 0, hurtAt: LONG_AGO });
  }
}
