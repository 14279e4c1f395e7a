/** A key as the DOM names it on a US keyboard, and its `key` while Shift is held. */
type NamedKey = { code: string; key: string; shifted?: string };

const KEYS = new Map<number, NamedKey>();

/** Keys with consecutive numbers, each of which has the same name as `code` and as `key`. */
function addNamed(first: number, names: string): void {
  for (const [i, code] of names.split(' ').entries()) KEYS.set(first + i, { code, key: code });
}

/** Keys with consecutive numbers, each of which types a character. */
function addTyping(first: number, codes: string[], plain: string, shifted = plain): void {
  for (const [i, code] of codes.entries()) {
    KEYS.set(first + i, { code, key: plain[i], shifted: shifted[i] });
  }
}

const prefixed = (prefix: string, ends: Iterable<string>): string[] =>
  Array.from(ends, (end) => prefix + end);
const DIGITS = '0123456789';
const LETTERS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ';
const OPERATORS = ['Multiply', 'Add', 'Comma', 'Subtract', 'Decimal', 'Divide'];
const PUNCTUATION = ['Semicolon', 'Equal', 'Comma', 'Minus', 'Period', 'Slash', 'Backquote'];

addNamed(8, 'Backspace Tab');
addNamed(13, 'Enter');
addNamed(19, 'Pause CapsLock');
addNamed(27, 'Escape');
addNamed(33, 'PageUp PageDown End Home ArrowLeft ArrowUp ArrowRight ArrowDown');
addNamed(44, 'PrintScreen Insert Delete Help');
addNamed(93, 'ContextMenu');
addNamed(112, Array.from({ length: 24 }, (_, i) => `F${i + 1}`).join(' '));
addNamed(144, 'NumLock ScrollLock');
addTyping(32, ['Space'], ' ');
addTyping(48, prefixed('Digit', DIGITS), DIGITS, ')!@#$%^&*(');
addTyping(65, prefixed('Key', LETTERS), LETTERS.toLowerCase(), LETTERS);
addTyping(96, prefixed('Numpad', [...DIGITS, ...OPERATORS]), `${DIGITS}*+,-./`);
addTyping(186, PUNCTUATION, ';=,-./`', ':+<_>?~');
addTyping(219, ['BracketLeft', 'Backslash', 'BracketRight', 'Quote'], "[\\]'", '{|}"');
addTyping(226, ['IntlBackslash'], '\\', '|');

/** The numbers of each modifier: for its left key, its right key, and for either. */
const MODIFIERS = {
  Shift: [160, 161, 16],
  Control: [162, 163, 17],
  Alt: [164, 165, 18],
  Meta: [91, 92],
};
for (const [key, numbers] of Object.entries(MODIFIERS)) {
  for (const [i, number] of numbers.entries()) {
    KEYS.set(number, { code: key + (i === 1 ? 'Right' : 'Left'), key });
  }
}

/** By Windows virtual-key code. */
export function namedKey(virtualKey: number): NamedKey | undefined {
  return KEYS.get(virtualKey);
}

/** The flags that an input event has while these virtual keys are down. */
export function modifiersOf(held: ReadonlySet<number>): Record<string, true> {
  const flags: Record<string, true> = {};
  for (const [key, numbers] of Object.entries(MODIFIERS)) {
    if (numbers.some((number) => held.has(number))) flags[key.toLowerCase()] = true;
  }
  return flags;
}
