import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const PIXEL = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==',
  'base64',
);

/** The files that each game takes from node_modules. */
export const ENGINE_FILES = {
  canvas: {},
  dom: {},
  phaser: { 'engine.js': 'phaser/dist/phaser.min.js' },
  pixi: { 'engine.js': 'pixi.js/dist/pixi.min.mjs' },
  three: {
    'engine.js': 'three/build/three.module.js',
    'three.core.js': 'three/build/three.core.js',
  },
};

/** Puts one of these games, with its engine, into a folder. */
export function assemble(name, folder) {
  cpSync(join(import.meta.dirname, name), folder, { recursive: true });
  for (const [to, from] of Object.entries(ENGINE_FILES[name])) {
    cpSync(join(import.meta.dirname, '../../../node_modules', from), join(folder, to));
  }
  writeFileSync(join(folder, 'dot.png'), PIXEL);
}
