import { styleText } from 'node:util';
import { type Command, InvalidArgumentError } from 'commander';
import type { Paint } from '../../diagnose/report/terminal.ts';
import type { Examined } from '../../node/diagnose/diagnose-files.ts';
import { writeAtomically } from '../../node/files/atomic-write.ts';
import { withFile } from '../../node/files/read.ts';
import { DEFAULT_LIMITS } from '../../node/verify/pool/protocol.ts';
import { seconds } from '../options/pool.ts';
import { noteVerdict, print, printJson, say } from './print.ts';

export type ReportFlags = { json?: boolean; html?: string; tickTimeout: number };

export function addReportOptions(command: Command): Command {
  const { tickTimeout } = DEFAULT_LIMITS;
  return command
    .option('--tick-timeout <seconds>', 'stop a game that hangs', seconds, tickTimeout)
    .option('--html <file>', "also write a report with both runs' frames and a plot", htmlPath)
    .option('--json', 'print the verdict as one line of JSON');
}

/** With the report's name left out, the next word would be overwritten. */
function htmlPath(path: string): string {
  if (!/\.(retick|[cm]?[jt]sx?|lua|jsonl|dmo)$/i.test(path)) return path;
  throw new InvalidArgumentError('It names the report to write, such as report.html.');
}

/** Progress is for a person who waits, and would only clutter a log. */
export function progress(line: string): void {
  if (process.stderr.isTTY) say(line);
}

export async function report(examine: () => Promise<Examined>, flags: ReportFlags): Promise<void> {
  const { whenHung } = await import('../../node/diagnose/hang.ts');
  const hung = whenHung(flags.tickTimeout);
  const examined = await Promise.race([examine(), hung]);
  const { diagnosis, readSource } = examined;
  noteVerdict(diagnosis);
  if (flags.json) printJson(diagnosis);
  else {
    const { terminalReport } = await import('../../diagnose/report/terminal.ts');
    const paint: Paint = process.stdout.hasColors?.() ? styleText : (_style, text) => text;
    print(terminalReport(diagnosis, readSource, paint));
  }
  const { html: path } = flags;
  if (path === undefined) return;
  const { htmlReport } = await import('../../diagnose/report/html.ts');
  // For its frames, the report plays both runs on past the fault.
  const withoutFrames = hung.then(() => htmlReport({ diagnosis }, readSource));
  const page = await Promise.race([htmlReport(examined, readSource), withoutFrames]);
  withFile('write', path, () => writeAtomically(path, page));
  say(`Wrote ${path}`);
}
