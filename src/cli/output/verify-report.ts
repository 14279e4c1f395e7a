import type { Change } from '../../format/errors.ts';
import { printable } from '../../format/text.ts';
import type { FileVerdict } from '../../node/verify/batch.ts';
import { JUnitReport } from '../../node/verify/junit.ts';
import { describeChanges } from '../../run/policy.ts';
import { CrashGroups } from './crash-groups.ts';
import { count, Exit, noteExit, noteVerdict, print, printJson, say } from './print.ts';
import { Progress } from './progress.ts';
import { describeVerdict } from './verdict.ts';

type ReportSettings = {
  /** How many verdicts are due. */
  total: number;
  json?: boolean;
  junit?: string;
  /** Whether text names the engine. */
  showEngine: boolean;
  /** The command that explains a divergence. */
  nextFor(verdict: FileVerdict): string;
};

const MAX_WARNINGS = 200;
const MAX_DUPLICATES_SHOWN = 10;

/** All that `verify` tells: verdicts on stdout, and the rest on stderr. */
export class VerifyReport {
  readonly progress: Progress;
  private readonly settings: ReportSettings;
  private readonly junit = new JUnitReport();
  private readonly warnings = new Set<string>();
  private readonly statuses = new Map<string, number>();
  private readonly duplicates = new Map<string, string>();
  private readonly crashes = new CrashGroups();
  private verdicts = 0;
  private ticks = 0;

  constructor(settings: ReportSettings) {
    this.settings = settings;
    if (settings.junit) this.junit.writePlaceholder(settings.junit);
    // Also when a reader such as `head` closes the output.
    process.once('exit', () => {
      if (this.verdicts < settings.total) noteExit(Exit.couldNotRun);
    });
    this.progress = new Progress(settings.total);
  }

  say(line: string): void {
    this.progress.clear();
    say(line);
  }

  /** Once for each cause, however many files have it. */
  warn(text: string, cause = text): void {
    if (this.warnings.has(cause) || this.warnings.size >= MAX_WARNINGS) return;
    this.warnings.add(cause);
    this.say(`Warning: ${text}`);
  }

  warnOfChanges(file: string, changed: readonly Change[]): void {
    const changes = describeChanges(changed);
    this.warn(`the build has changed since ${printable(file)} was recorded: ${changes}.`, changes);
  }

  add(found: FileVerdict, seconds: number): void {
    const { json, junit, showEngine, nextFor } = this.settings;
    const { file, engine, status, ticks, duplicateOf } = found;
    const verdict = status === 'diverged' ? { ...found, next: nextFor(found) } : found;
    noteVerdict(verdict);
    this.verdicts++;
    this.ticks += Math.max(0, ticks - (found.startTick ?? 0));
    if (status === 'crashed') this.crashes.add(verdict);
    this.statuses.set(status, (this.statuses.get(status) ?? 0) + 1);
    if (duplicateOf !== undefined) this.duplicates.set(file, duplicateOf);

    const lines = describeVerdict(showEngine ? `${file} on ${engine}` : file, verdict);
    if (junit) this.junit.add(verdict, seconds, lines);
    for (const { message } of verdict.findings ?? []) {
      this.warn(`${printable(file)}: ${printable(message, 1000)}`, message);
    }
    this.progress.clear();
    if (json) printJson(verdict);
    else print(lines.join('\n'));
  }

  finish(interrupted: boolean): void {
    const { total, junit } = this.settings;
    this.progress.stop();
    if (total > 1 && this.verdicts > 0) this.summarise();
    const share = `${this.verdicts} of ${count(total, 'verdict')}`;
    const unfinished = this.verdicts < total ? `Stopped with ${share} given.` : undefined;
    if (unfinished && (interrupted || this.verdicts > 0)) say(unfinished);
    if (junit) this.junit.write(junit, unfinished);
  }

  private summarise(): void {
    const shares = [...this.statuses]
      .map(([status, amount]) => `${amount.toLocaleString('en-US')} ${status}`)
      .join(', ');
    const work = `${count(this.ticks, 'tick')} in ${this.progress.seconds.toFixed(1)} s`;
    say(`\n${count(this.verdicts, 'verdict')}: ${shares}. ${work}.`);
    for (const line of this.crashes.lines()) say(line);
    if (this.duplicates.size === 0) return;
    say(`${count(this.duplicates.size, 'duplicate')}, with the inputs of an earlier file:`);
    for (const [file, earlier] of [...this.duplicates].slice(0, MAX_DUPLICATES_SHOWN)) {
      say(`  ${printable(file)} repeats ${printable(earlier)}`);
    }
    const more = this.duplicates.size - MAX_DUPLICATES_SHOWN;
    if (more > 0) say(`  and ${more} more; --json gives each a duplicateOf`);
  }
}
