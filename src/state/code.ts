// What can be told of a class or a function from the outside, and what compiling the game adds.

export type Constructor = { name: string; prototype: object };
/** Gives an object's #private fields by their names, or nothing if it lacks them. */
export type PrivateReader = (object: object) => Record<string, unknown> | undefined;

/** The static methods that the commands and retick/vite add to a class. */
export const PRIVATE_READER = '__retickPrivate';
export const SOURCE_NAME = '__retickName';

const TEXTS_AND_COMMENTS =
  /\/\/.*|\/\*[\s\S]*?\*\/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\.|[^`\\])*`/g;
const PRIVATE_FIELD = /(?<![.\w$]|\bstatic\s+)#[A-Za-z_$][\w$]*\s*(?:[;}\n]|=(?!=))/;
// Names that are no property, neither after a dot nor before a colon in a literal.
const VARIABLE = /(?<![\w$]|[^.]\.)[A-Za-z_$][\w$]*(?![\w$]|(?<=[{,]\s*[\w$]+)\s*:)/g;
const OWN_NAME = /^[^={(]*(?=\()/;
const DECLARED = /^\([^)]*\)|\([^()]*\)\s*=>|[\w$]+\s*=>|\b(?:const|let|var)\s+[^=;)]+/g;
const KEYWORDS = new Set(
  `async await break case catch const continue default delete do else false finally for function
  if in instanceof let new null of return super switch this throw true try typeof var void while
  yield`.split(/\s+/),
);

/** The functions of `ctx` and its parts, whose variables retick checks and restores itself. */
const ownFunctions = new WeakSet<object>();

export function markAsOwn<Part extends object>(part: Part): Part {
  for (const value of Object.values(part)) if (typeof value === 'function') ownFunctions.add(value);
  return part;
}

export function sourceOf(code: object): string {
  return Function.prototype.toString.call(code);
}

export function isNative(code: object): boolean {
  return /\{\s*\[native code]\s*}$/.test(sourceOf(code));
}

/** Without comments and texts, but with what a template works out. */
function codeOnly(source: string): string {
  return source.replace(TEXTS_AND_COMMENTS, (text) =>
    text.startsWith('`') ? `(${text.match(/(?<=\$\{)[^}]*/g) ?? ''})` : '',
  );
}

/** It runs no getter. */
export function ownValue(holder: object, key: PropertyKey): unknown {
  return Object.getOwnPropertyDescriptor(holder, key)?.value;
}

export function privateReaderOf(constructed: Constructor): PrivateReader | undefined {
  return ownValue(constructed, PRIVATE_READER) as PrivateReader | undefined;
}

/** Static fields belong to the class, like any other module state, and methods hold nothing. */
export function hasPrivateFields(constructed: Constructor): boolean {
  return PRIVATE_FIELD.test(codeOnly(sourceOf(constructed)));
}

/** Whether a class or a prototype has a field that is no method. */
export function holdsData(holder: object): boolean {
  return Object.values(Object.getOwnPropertyDescriptors(holder)).some(
    ({ enumerable, get, value }) => enumerable && !get && typeof value !== 'function',
  );
}

/** Whether a function may hold values of its own. In doubt, it may. */
export function mayHoldValues(code: object): boolean {
  if (ownFunctions.has(code)) return false;
  const whole = codeOnly(sourceOf(code));
  if (/^class\b/.test(whole)) return holdsData(code);
  const source = whole.replace(OWN_NAME, '');
  if (isNative(code)) return String(ownValue(code, 'name')).startsWith('bound ');
  const declared = new Set(
    source
      .match(DECLARED)
      ?.join(' ')
      .match(/[\w$]+/g),
  );
  const isOuter = (name: string): boolean =>
    !declared.has(name) && !KEYWORDS.has(name) && !/^[A-Z]|^undefined$/.test(name);
  return Object.keys(code).length > 0 || Boolean(source.match(VARIABLE)?.some(isOuter));
}

/** The name in the source of a class, given its prototype, or of a function or a symbol. */
export function codeName(code: object | symbol): string {
  if (typeof code === 'symbol') return code.description ?? '';
  const owner = typeof code === 'function' ? code : ownValue(code, 'constructor');
  if (typeof owner !== 'function') return '';
  const compiled = ownValue(owner, SOURCE_NAME);
  const name = typeof compiled === 'function' ? compiled() : ownValue(owner, 'name');
  // Bundlers tell names apart by such marks.
  return typeof name === 'string' ? name.replace(/^(bound )*_*|\$?\d+$/g, '').slice(0, 80) : '';
}

/**
 * Whether two names tell that they are of different code. One that a minifier chose tells nothing.
 */
export function namesDiffer(first: string, second: string): boolean {
  return first !== second && first.length > 2 && second.length > 2;
}
