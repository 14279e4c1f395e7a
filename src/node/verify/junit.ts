import { printable } from '../../format/text.ts';
import { writeReport } from '../files/report-file.ts';

type Case = { status: string; message?: string; file: string; engine: string };
type Suite = { cases: string[]; failures: number; errors: number; seconds: number };

// What XML 1.0 cannot hold at all, beyond the control characters that `printable` replaces.
const NOT_XML = /[\p{Surrogate}\ufffe\uffff]/gu;

function xml(text: string): string {
  return printable(text, 10_000)
    .replace(NOT_XML, '\ufffd')
    .replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Verdicts as JUnit XML: a suite for each engine, and a case for each file. */
export class JUnitReport {
  private readonly suites = new Map<string, Suite>();
  private readonly command: 'verify' | 'rerun';

  constructor(command: 'verify' | 'rerun' = 'verify') {
    this.command = command;
  }

  /** `details` are the lines that tell a person about a case that does not pass. */
  add({ file, engine, status, message = '' }: Case, seconds: number, details: string[]): void {
    const suite = this.suites.get(engine) ?? { cases: [], failures: 0, errors: 0, seconds: 0 };
    this.suites.set(engine, suite);
    suite.seconds += seconds;
    const head = `    <testcase classname="retick.${engine}" name="${xml(file)}" time="${seconds.toFixed(3)}"`;
    if (status === 'match' || status === 'passed') {
      suite.cases.push(`${head}/>`);
      return;
    }
    const tag = status === 'error' ? 'error' : 'failure';
    suite[`${tag}s`]++;
    const body = details.map(xml).join('\n');
    const problem = `<${tag} type="${status}" message="${xml(message)}">${body}</${tag}>`;
    suite.cases.push(`${head}>\n      ${problem}\n    </testcase>`);
  }

  toString(): string {
    const all = [...this.suites.values()];
    const suites = [...this.suites].flatMap(([engine, suite]) => [
      `  <testsuite name="retick.${engine}" ${totals([suite])}>`,
      suite.cases.join('\n'),
      '  </testsuite>',
    ]);
    const root = `<testsuites name="retick ${this.command}" ${totals(all)}>`;
    return `<?xml version="1.0" encoding="UTF-8"?>\n${[root, ...suites].join('\n')}\n</testsuites>\n`;
  }

  /** So that a path that cannot be written costs no whole run, and no old report passes for new. */
  writePlaceholder(path: string): void {
    new JUnitReport(this.command).write(path, 'The run did not finish.');
  }

  /** `unfinished` says why some files have no verdict, and fails the report. */
  write(path: string, unfinished?: string): void {
    if (unfinished) {
      this.add({ file: '(the rest)', engine: 'run', status: 'error', message: unfinished }, 0, []);
    }
    writeReport(path, String(this));
  }
}

function totals(suites: Suite[]): string {
  const sum = (part: (suite: Suite) => number): number =>
    suites.reduce((total, suite) => total + part(suite), 0);
  return (
    `tests="${sum(({ cases }) => cases.length)}" failures="${sum(({ failures }) => failures)}" ` +
    `errors="${sum(({ errors }) => errors)}" time="${sum(({ seconds }) => seconds).toFixed(3)}"`
  );
}
