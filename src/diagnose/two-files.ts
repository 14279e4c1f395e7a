// What two players' files of one match say of each other, before any game code runs.

import type { TickRecord } from '../format/block-reader.ts';
import type { Entry } from '../format/entries.ts';
import type { Header } from '../format/header.ts';
import { printable, show } from '../format/text.ts';
import { sameValue } from '../format/values.ts';
import { describeEntry, INPUT, isAnswer, isFact } from '../journal/journal.ts';
import { baseKind } from '../journal/outcome.ts';
import type { Difference } from '../run/verdict.ts';
import { diffStates } from '../state/diff.ts';
import type { Cause } from './diagnosis.ts';
import type { Recording } from './recording.ts';

const SHARED_FIELDS = ['seed', 'params', 'startTime', 'version', 'files'] as const;

function headerFindings(first: Header, second: Header): Cause[] {
  return SHARED_FIELDS.filter((field) => !sameValue(first[field], second[field])).map((field) => {
    const whole = { path: field, expected: first[field], actual: second[field] };
    const found =
      field === 'files'
        ? changedFile(first, second)
        : diffStates({ [field]: whole.expected }, { [field]: whole.actual }, {}, 1).differences[0];
    const { path: expression, expected, actual } = found ?? whole;
    const message =
      `The two files' headers differ in ${printable(expression)}: ` +
      `${show(expected)} in the first, and ${show(actual)} in the second.`;
    return { kind: 'header', message, proven: false, expression, expected, actual, tick: 0 };
  });
}

function changedFile(first: Header, second: Header): Difference {
  const names = Object.keys({ ...first.files, ...second.files }).filter(
    (name) => first.files[name] !== second.files[name],
  );
  const [expected, actual] = [first, second].map(({ files }) =>
    Object.fromEntries(names.map((name) => [name, files[name]])),
  );
  return { path: 'files', expected, actual };
}

/** Players start at different times and move their own pointers, which a game may well ignore. */
export function mustAgree({ expression }: Cause): boolean {
  return expression !== 'startTime' && expression !== 'inputs';
}

export type FileComparison = {
  /** The first tick whose checks differ. It may be a little later than the states' first. */
  checksDifferAt: number | undefined;
  /** The header fields that differ, and the first tick at which each group of entries does. */
  facts: Cause[];
};

/** Players of one match may move their own pointers as they like, but must get the same commands. */
const ENTRY_GROUPS: [string, (entry: Entry) => boolean][] = [
  ['commands', ({ kind, value }) => kind === INPUT && isCommand(value)],
  ['inputs', ({ kind, value }) => kind === INPUT && !isCommand(value)],
  ['outside answers', ({ kind }) => isAnswer(kind) && !isFact(baseKind(kind))],
];

function isCommand(input: unknown): boolean {
  return (input as { type?: unknown } | null)?.type === 'command';
}

export function compareFiles(first: Recording, second: Recording): FileComparison {
  let comparable = true;
  const inputs = new Map<string, Cause>();
  const others = second.reader.records();
  let checksDifferAt: number | undefined;
  for (const record of first.reader.records()) {
    const other = others.next().value;
    if (!other) break;
    for (const [name, belongs] of ENTRY_GROUPS) {
      if (inputs.has(name) || record.entries.length + other.entries.length === 0) continue;
      const [expected, actual] = [record, other].map(({ entries }) => entries.filter(belongs));
      if (!sameValue(expected, actual)) {
        inputs.set(name, inputFinding(name, record.tick, expected, actual));
      }
    }
    // The running hashes say nothing once one file has checked a tick that the other has not.
    comparable &&= (record.check === undefined) === (other.check === undefined);
    if (comparable && checksDiffer(record, other)) {
      checksDifferAt = record.tick;
      break;
    }
  }
  return {
    checksDifferAt,
    facts: [...headerFindings(first.header, second.header), ...inputs.values()],
  };
}

function checksDiffer(first: TickRecord, second: TickRecord): boolean {
  const { running } = first;
  return (
    first.check !== second.check ||
    Boolean(running && second.running && !sameValue(running, second.running))
  );
}

function inputFinding(name: string, tick: number, first: Entry[], second: Entry[]): Cause {
  const [expected, actual] = [first, second].map((entries) =>
    entries.map((entry) =>
      entry.kind === INPUT ? entry.value : [describeEntry(entry), entry.value],
    ),
  );
  const message =
    `The two files have different ${name} at tick ${tick}: ${show(expected)} in the first, ` +
    `and ${show(actual)} in the second.`;
  return {
    kind: 'inputs',
    message,
    proven: false,
    expression: name,
    expected,
    actual,
    tick,
  };
}
