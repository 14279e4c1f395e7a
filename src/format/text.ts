const MAX_PARTS = 12;
const MAX_DEPTH = 4;
// Control characters start terminal escapes; the others reorder or break a line.
export const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** Text from a recording or a game as one harmless line of bounded length. */
export function printable(text: string, maxLength = 200): string {
  const shown = text.length > maxLength ? `${text.slice(0, maxLength)}…` : text;
  return shown.replace(UNPRINTABLE, escapeCharacter);
}

export function escapeCharacter(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** A short, printable picture of any value. It tells -0, NaN and BigInt apart, unlike JSON. */
export function show(value: unknown, maxLength = 200): string {
  return printable(sketch(value, maxLength, 0), maxLength);
}

function sketch(value: unknown, maxLength: number, depth: number): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, maxLength));
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'function') return 'a function';
  if (typeof value !== 'object' || value === null) {
    return Object.is(value, -0) ? '-0' : String(value);
  }
  if (value instanceof Date) return `Date(${value.getTime()})`;
  if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer) {
    return `${typeName(value)}(${value.byteLength} bytes)`;
  }
  if (depth === MAX_DEPTH) return '…';
  const part = (item: unknown): string => sketch(item, maxLength, depth + 1);
  if (Array.isArray(value)) return `[${list(value, part)}]`;
  if (value instanceof Set || value instanceof Map) {
    return `${typeName(value)}(${list<unknown>(value, part)})`;
  }
  const field = (key: string): string =>
    `${key.slice(0, maxLength)}: ${part(Reflect.get(value, key))}`;
  return `{${list(Object.keys(value), field)}}`;
}

function list<Item>(items: Iterable<Item>, describe: (item: Item) => string): string {
  const parts: string[] = [];
  for (const item of items) {
    if (parts.length === MAX_PARTS) return `${parts.join(', ')}, …`;
    parts.push(describe(item));
  }
  return parts.join(', ');
}

/** The built-in kind of an object, such as `Map`, also when it comes from another realm. */
export function typeName(value: unknown): string {
  return Object.prototype.toString.call(value).slice(8, -1);
}

export function isIdentifier(key: string): boolean {
  return /^[A-Za-z_$][\w$]*$/.test(key);
}

/**
 * Extends a path such as `units[17].target` by one key. A state from another language may have keys
 * that JavaScript cannot write, such as `<[true]>`, which goes in as `[true]`.
 */
export function joinPath(path: string, key: string | number): string {
  if (typeof key === 'number' || /^\d+$/.test(key)) return `${path}[${key}]`;
  if (key.startsWith('<[') && key.endsWith(']>')) return path + printable(key.slice(1, -1), 80);
  if (!isIdentifier(key.replace(/^#/, ''))) return `${path}[${show(key, 60)}]`;
  return path === '' ? key : `${path}.${key}`;
}
