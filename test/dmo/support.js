import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeDmo } from '../../src/dmo.ts';

export const VECTORS = join(import.meta.dirname, '../vectors/dmo');
export const VECTOR_NAMES = readdirSync(VECTORS)
  .filter((file) => file.endsWith('.dmo'))
  .map((file) => file.slice(0, -'.dmo'.length));

export function vector(name) {
  const path = join(VECTORS, `${name}.dmo`);
  const text = readFileSync(join(VECTORS, `${name}.json`), 'utf8');
  return { path, bytes: new Uint8Array(readFileSync(path)), text, json: JSON.parse(text) };
}

/** Its stream begins at byte 38. */
export const HEADER = {
  version: 6,
  seed: 7,
  startTime: 1784505600,
  tzOffset: 3600,
  productVersion: '',
  markers: [],
  lengthTicks: 10,
};

export function demo(commands, header = {}) {
  return writeDmo({ header: { ...HEADER, ...header }, commands });
}
