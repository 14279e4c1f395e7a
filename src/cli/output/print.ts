import { isRetickError, messageOf } from '../../format/errors.ts';
import { toJson } from '../../format/json.ts';
import { formatLocation, type SourceLocation } from '../../format/source-location.ts';
import { escapeCharacter, printable, UNPRINTABLE } from '../../format/text.ts';
import { printablePath } from '../../node/files/paths.ts';
import type { Verdict } from '../../run/verdict.ts';

export const Exit = { ok: 0, found: 1, couldNotRun: 2, incomplete: 3 } as const;

const EXIT_BY_STATUS: Record<Verdict['status'], number> = {
  match: Exit.ok,
  incomplete: Exit.incomplete,
  error: Exit.couldNotRun,
  diverged: Exit.found,
  crashed: Exit.found,
  rejected: Exit.found,
};
// With several files, the worst news decides.
const EXITS_BY_WEIGHT: number[] = [Exit.ok, Exit.incomplete, Exit.couldNotRun, Exit.found];

export function noteExit(code: number): void {
  const weight = (each: unknown): number => EXITS_BY_WEIGHT.indexOf(Number(each ?? 0));
  if (weight(code) > weight(process.exitCode)) process.exitCode = code;
}

export function noteVerdict({ status }: Pick<Verdict, 'status'>): void {
  noteExit(EXIT_BY_STATUS[status]);
}

/** Leaves no control character but the line ends, since any message may hold a file's name. */
export function escapeLines(text: string): string {
  return text.replace(UNPRINTABLE, (found) => (found === '\n' ? found : escapeCharacter(found)));
}

/** A result, on stdout. */
export function print(line: string): void {
  process.stdout.write(`${escapeLines(line)}\n`);
}

export function printJson(value: unknown): void {
  print(toJson(value));
}

/** Progress or a warning, on stderr. */
export function say(line: string): void {
  process.stderr.write(`${escapeLines(line)}\n`);
}

/** A message with no stack trace, and with the user's own line where that is known. */
export function describeError(error: unknown, place?: SourceLocation): string {
  const name = error instanceof Error && !isRetickError(error) ? `${error.name}: ` : '';
  const path = isRetickError(error) && 'path' in error ? error.path : undefined;
  const message = path ? messageOf(error).replaceAll(path, printablePath) : messageOf(error);
  const lines = (name + message).split('\n', 20).map((line) => printable(line, 1000));
  return lines.join('\n') + (place ? `\n  at ${formatLocation(place)}` : '');
}

export function count(amount: number, noun: string): string {
  // The first call of toLocaleString takes a tenth of the time of verifying a short file.
  const digits = String(amount).replace(/\B(?=(\d{3})+$)/g, ',');
  return `${digits} ${noun}${amount === 1 ? '' : 's'}`;
}
