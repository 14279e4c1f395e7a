// The cast, and the numbers that balance it. Periods are in ticks, speeds in screen units a tick.

export type PlantKind = 'tuffet' | 'glowbell' | 'bristle' | 'dewcap' | 'emberpod';
export type PestKind = 'slub' | 'skitter' | 'curlicue' | 'dustwing' | 'gnarl';
export type ShotKind = 'seed' | 'dew' | 'ember';
export type Ware = 'swarm' | 'oil' | 'tonic';

type PlantSpecies = {
  name: string;
  about: string;
  cost: number;
  health: number;
  period: number;
  shot?: ShotKind;
};

export const PLANTS: Record<PlantKind, PlantSpecies> = {
  tuffet: {
    name: 'Tuffet',
    about: 'puffs seeds along its terrace',
    cost: 30,
    health: 60,
    period: 100,
    shot: 'seed',
  },
  glowbell: { name: 'Glowbell', about: 'rings out fireflies', cost: 25, health: 50, period: 1100 },
  bristle: {
    name: 'Bristle',
    about: 'blocks the way and pricks what bites it',
    cost: 20,
    health: 420,
    period: 0,
  },
  dewcap: {
    name: 'Dewcap',
    about: 'lobs cold dew that slows a crowd',
    cost: 50,
    health: 60,
    period: 240,
    shot: 'dew',
  },
  emberpod: {
    name: 'Emberpod',
    about: 'lobs embers that scorch a crowd',
    cost: 80,
    health: 60,
    period: 260,
    shot: 'ember',
  },
};
export const PLANT_KINDS = Object.keys(PLANTS) as PlantKind[];
export const TOP_LEVEL = 3;
/** How far a plant can shoot. */
export const RANGE = 540;

/** A shot with a `splash` is lobbed, and hurts what is that near to where it lands. */
export const SHOTS: Record<ShotKind, { speed: number; damage: number; splash: number }> = {
  seed: { speed: 3.6, damage: 10, splash: 0 },
  dew: { speed: 3.2, damage: 5, splash: 75 },
  ember: { speed: 3, damage: 26, splash: 60 },
};

type PestSpecies = {
  health: number;
  speed: number;
  /** 0 for one that flies over plants. */
  bite: number;
  /** From its middle to its mouth. */
  reach: number;
  score: number;
};

export const PESTS: Record<PestKind, PestSpecies> = {
  slub: { health: 60, speed: 0.27, bite: 8, reach: 26, score: 10 },
  skitter: { health: 14, speed: 0.55, bite: 2, reach: 12, score: 3 },
  curlicue: { health: 210, speed: 0.19, bite: 10, reach: 30, score: 30 },
  dustwing: { health: 50, speed: 0.46, bite: 0, reach: 16, score: 15 },
  gnarl: { health: 1500, speed: 0.15, bite: 40, reach: 58, score: 200 },
};

export const WARES: Record<Ware, { name: string; about: string; pearls: number }> = {
  swarm: { name: 'Jar of fireflies', about: '100 glow, at once', pearls: 2 },
  oil: { name: 'Lantern oil', about: 'Relights every flame', pearls: 3 },
  tonic: { name: 'Moon tonic', about: 'Quick plants for 30 s', pearls: 2 },
};
export const WARE_KINDS = Object.keys(WARES) as Ware[];
