import { printablePath } from '../../node/files/paths.ts';

/** An argument as it can be pasted into this platform's shell. */
export function shellWord(word: string): string {
  const shown = printablePath(word);
  if (process.platform === 'win32') return windowsWord(shown);
  return /^[\w./:=@+-]+$/.test(shown) ? shown : `'${shown.replaceAll("'", `'\\''`)}'`;
}

/** `--name value` for each flag that has a value. */
export function flagWords(flags: Record<string, string | undefined>): string[] {
  return Object.entries(flags).flatMap(([name, value]) =>
    value === undefined ? [] : [`--${name}`, value],
  );
}

/**
 * For cmd.exe and PowerShell, which share only double quotes. What either would expand inside
 * those is shown as an escape, as a control character is.
 */
function windowsWord(word: string): string {
  if (/^[\w./\\:+-]+$/.test(word)) return word;
  const escaped = (sign: string): string =>
    `\\u${sign.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const inert = word.replace(/[$`\u201c-\u201e]|%(?=.*%)/g, escaped);
  // Backslashes before a quote would escape it.
  return `"${inert.replace(/(\\*)("|$)/g, '$1$1$2$2')}"`;
}
