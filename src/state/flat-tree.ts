import { damaged } from '../format/errors.ts';
import { emptyPart, isPart, type Part, type Pictured } from './tree.ts';

export type Token = Exclude<Pictured, Part>;

// A part is referred to by this sign and its number. The game's own strings get the other sign.
const REFERENCE = '#';
const TEXT = "'";

/**
 * A picture as a list of primitives: the root, then for each part its type, the number of its
 * fields and of its items, each key and value, and each item. Little of it changes in a tick.
 */
export function flatten(root: Pictured): Token[] {
  const parts = new Map<Part, string>();
  const tokenOf = (value: Pictured): Token => {
    if (!isPart(value)) return typeof value === 'string' ? TEXT + value : value;
    if (!parts.has(value)) parts.set(value, REFERENCE + parts.size);
    return parts.get(value);
  };
  const tokens = [tokenOf(root)];
  for (const { type, keys, values, items } of parts.keys()) {
    tokens.push(type, keys.length, items.length);
    for (let index = 0; index < keys.length; index++) {
      tokens.push(keys[index], tokenOf(values[index]));
    }
    for (const item of items) tokens.push(tokenOf(item));
  }
  return tokens;
}

/** The tokens may come from a file, so any list gives a picture or an error. */
export function unflatten(tokens: readonly Token[]): Pictured {
  const parts: Part[] = [];
  let at = 0;
  const next = (): Token => {
    if (at >= tokens.length) throw damaged('a stored state is cut short');
    return tokens[at++];
  };
  const value = (): Pictured => {
    const token = next();
    if (typeof token !== 'string') return token;
    if (token.startsWith(TEXT)) return token.slice(1);
    const number = Number(token.slice(1));
    if (number === parts.length) parts.push(emptyPart(''));
    return parts[number];
  };
  const root = value();
  for (const part of parts) {
    part.type = String(next());
    const [fields, items] = [Number(next()), Number(next())];
    for (let index = 0; index < fields; index++) {
      part.keys.push(String(next()));
      part.values.push(value());
    }
    for (let index = 0; index < items; index++) part.items.push(value());
  }
  return root;
}
