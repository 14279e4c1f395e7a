import { bytesOf } from '../../format/bytes.ts';
import type { Mt19937 } from '../../portable/mt19937.ts';
import { active } from '../deterministic-globals.ts';
import { replace, replaceInGame } from './replace.ts';

export function installRandom(): void {
  replace(Math, 'random', (native) => () => active.runGlobals?.generator.float() ?? native());
  replaceInGame(crypto, 'getRandomValues', ({ generator, shared }, self, args, native) => {
    // The engine's own refuses floats and overlong arrays.
    const array = native.apply(self, args);
    if (!shared) fill(bytesOf(array), generator);
    return array;
  });
  replaceInGame(crypto, 'randomUUID', ({ generator, shared }, self, args, native) =>
    shared ? native.apply(self, args) : uuid(generator),
  );
}

/** One draw for every four bytes, lowest byte first. */
function fill(bytes: Uint8Array, generator: Mt19937): Uint8Array {
  for (let i = 0, word = 0; i < bytes.length; i++, word >>>= 8) {
    if (i % 4 === 0) word = generator.next32();
    bytes[i] = word;
  }
  return bytes;
}

/** Version 4 of RFC 9562. */
function uuid(generator: Mt19937): string {
  const bytes = fill(new Uint8Array(16), generator);
  bytes[6] = 0x40 | (bytes[6] & 0x0f);
  bytes[8] = 0x80 | (bytes[8] & 0x3f);
  const hex = Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
  return hex.replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}
