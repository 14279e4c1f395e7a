import { RetickError } from '../format/errors.ts';
import { show } from '../format/text.ts';

/** The versions whose libraries runtime/compat.lua can add to those of Lua 5.4. */
const COMPAT_VERSIONS = ['5.1', '5.2', 'luajit'] as const;
export type CompatVersion = (typeof COMPAT_VERSIONS)[number];

const MISSING =
  /attempt to (?:call|index) a nil value \((?:field|global|local|upvalue|method) '(\w+)'\)|module '([\w.]+)' not found/;
const WHOLE_NUMBER = /bad argument .*\(number has no integer representation\)/;
const NAMES: Record<CompatVersion, RegExp> = {
  '5.2': /^(pow|atan2|cosh|sinh|tanh|frexp|ldexp|log10|unpack|loadstring|maxn|bit32)$/,
  '5.1': /^(getn|setn|foreachi?|gfind|mod|setfenv|getfenv|module|gcinfo)$/,
  luajit: /^(bit|jit|table\.(new|clear))$/,
};

/** A sentence to add to an error that an older Lua would not have raised. */
export function compatHint(message: string): string {
  const [, name, module] = MISSING.exec(message) ?? [];
  const version = WHOLE_NUMBER.test(message)
    ? 'luajit'
    : COMPAT_VERSIONS.find((each) => NAMES[each].test(name ?? module ?? ''));
  if (!version) return '';
  return (
    `. This is Lua 5.4. For an older library, put {"compat": "${version}"} in retick.json ` +
    'beside the game, or give luaGame() that option.'
  );
}

export function checkCompat(given: unknown): CompatVersion | undefined {
  const found = COMPAT_VERSIONS.find((each) => each === String(given).trim().toLowerCase());
  if (found || given === undefined) return found;
  const versions = COMPAT_VERSIONS.map((each) => `"${each}"`).join(', ');
  const message = `compat must be one of ${versions}, not ${show(given)}.`;
  throw new RetickError('usage', message, { argument: 'compat' });
}
