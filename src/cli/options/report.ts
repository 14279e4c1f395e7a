import { type Command, InvalidArgumentError } from 'commander';
import { checkReportPath } from '../../node/files/report-file.ts';
import { DEFAULT_LIMITS } from '../../node/verify/pool/protocol.ts';
import { seconds } from './values.ts';

/** The flags of both commands that print a diagnosis. */
export function addReportOptions(command: Command): Command {
  const { tickTimeout } = DEFAULT_LIMITS;
  return command
    .option('--tick-timeout <seconds>', 'stop a game that hangs', seconds, tickTimeout)
    .option('--html <file>', "also write a report with both runs' frames and a plot", htmlPath)
    .option('--json', 'print the verdict as one line of JSON');
}

/** With the report's name left out, the next word would be overwritten. */
function htmlPath(path: string): string {
  if (/\.(retick|[cm]?[jt]sx?|lua|jsonl|dmo)$/i.test(path)) {
    throw new InvalidArgumentError('It names the report to write, such as report.html.');
  }
  checkReportPath(path, 'html');
  return path;
}

/** With the report's name left out, the next word would be overwritten, or a flag lost. */
export function junitPath(path: string): string {
  if (/^-|\.(retick|[cm]?[jt]sx?|lua|html?)$/i.test(path)) {
    throw new InvalidArgumentError('It names the report to write, such as report.xml.');
  }
  checkReportPath(path, 'junit');
  return path;
}
