import { existsSync } from 'node:fs';
import { styleText } from 'node:util';
import type { DiagnosisResult, SourceReader } from '../../diagnose/diagnosis.ts';
import type { Paint } from '../../diagnose/report/terminal.ts';
import { printablePath } from '../../node/files/paths.ts';
import { readText } from '../../node/files/read.ts';
import { writeReport } from '../../node/files/report-file.ts';
import { noteVerdict, printJson, say } from './print.ts';

export type ReportFlags = { json?: boolean; html?: string; tickTimeout: number };

/** Progress is for a person who waits, and would only clutter a log. */
export function sayProgress(line: string): void {
  if (process.stderr.isTTY) say(line);
}

function sourceReader(embedded: SourceReader | undefined): SourceReader {
  return (file) => (existsSync(file) ? readText(file) : embedded?.(file));
}

/** Runs a diagnosis under the tick timeout, prints it, and writes the HTML report if asked. */
export async function reportDiagnosis(
  diagnose: () => Promise<DiagnosisResult>,
  flags: ReportFlags,
): Promise<void> {
  const { whenHung } = await import('../../node/diagnose/hang.ts');
  const hung = whenHung(flags.tickTimeout);
  const result = await Promise.race([diagnose(), hung]);
  const { diagnosis } = result;
  const readSource = sourceReader(result.embeddedSource);
  noteVerdict(diagnosis);
  if (flags.json) printJson(diagnosis);
  else {
    const { terminalReport } = await import('../../diagnose/report/terminal.ts');
    const paint: Paint = process.stdout.hasColors?.() ? styleText : (_style, text) => text;
    // Not through `print`, which would escape the colours.
    process.stdout.write(`${terminalReport(diagnosis, readSource, paint)}\n`);
  }
  const { html: path } = flags;
  if (path === undefined) return;
  const { htmlReport } = await import('../../diagnose/report/html.ts');
  // For its frames, the report plays both runs on past the fault.
  const withoutFrames = hung.then(() => htmlReport({ diagnosis }, readSource));
  const page = await Promise.race([htmlReport(result, readSource), withoutFrames]);
  writeReport(path, page);
  say(`Wrote ${printablePath(path)}`);
}
