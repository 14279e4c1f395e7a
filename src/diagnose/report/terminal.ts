import { formatLocation, type SourceLocation } from '../../format/source-location.ts';
import { printable, show } from '../../format/text.ts';
import { type Diagnosis, fieldName, type SourceReader } from '../diagnosis.ts';
import { chainOf, excerptOf, headlineOf, type Link, remediesFor, symptomLink } from './chain.ts';

export type Paint = (style: 'bold' | 'dim' | 'red' | 'green' | 'yellow', text: string) => string;

const SHOWN_DIFFERENCES = 8;

/** The report for a terminal: a summary line, then the chain from the cause to the symptom. */
export function terminalReport(diagnosis: Diagnosis, read: SourceReader, paint: Paint): string {
  const { status, compared, findings = [], notes = [], tried = [], at } = diagnosis;
  const frame = (location: SourceLocation): string[] =>
    excerptOf(location, read).map(({ number, text, marked }) => {
      const line = `   ${marked ? '>' : ' '} ${String(number).padStart(4)} | ${text}`.trimEnd();
      return marked ? line : paint('dim', line);
    });
  const link = ({ title, location, more }: Link): string[] => [
    `  ${title}: ${paint('bold', formatLocation(location))}`,
    ...frame(location),
    ...more.map((line) => `     ${line}`),
  ];
  const headline = paint('bold', headlineOf(diagnosis));
  const blocks = [[`${paint(status === 'match' ? 'green' : 'red', status)}: ${headline}`]];
  if (compared) blocks.push([`  expected  ${compared.expected}`, `  actual    ${compared.actual}`]);
  for (const { standing, proven, message, links } of chainOf(findings)) {
    blocks.push([`${paint(proven ? 'red' : 'yellow', standing)}: ${message}`], ...links.map(link));
  }
  const written = symptomLink(diagnosis);
  blocks.push(symptom(diagnosis, paint), written ? link(written) : []);
  if (at) blocks.push(link({ title: 'The replay stopped', location: at, more: [] }));
  blocks.push(remediesFor(findings).map((remedy) => `${paint('bold', 'To fix it')}: ${remedy}`));
  const { notTried = [] } = diagnosis;
  const listed = (title: string, items: string[]): string[] =>
    items.length > 0 ? [title, ...items.map((each) => `  ${each}`)] : [];
  if (status === 'diverged' && !compared) blocks.push(listed('Tried:', tried));
  blocks.push(listed('Not tried:', notTried));
  blocks.push(notes.map((note) => `Note: ${printable(note, 1000)}`));
  return blocks
    .filter(({ length }) => length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

function symptom({ differences = [], compared, tick }: Diagnosis, paint: Paint): string[] {
  if (differences.length === 0) return [];
  const total = compared?.fields ?? differences.length;
  const rows = differences.slice(0, SHOWN_DIFFERENCES).map((difference) => {
    const [expected, actual] = [difference.expected, difference.actual].map((each) =>
      show(each, 70),
    );
    const order = difference.onlyOrder ? 'only the order differs; ' : '';
    const values = `expected ${paint('green', expected)}, actual ${paint('red', actual)}`;
    return `  ${fieldName(difference)}: ${order}${values}`;
  });
  const more = total > rows.length ? [`  and ${total - rows.length} more`] : [];
  const fields = total === 1 ? '1 field differs' : `${total} fields differ`;
  return [
    `${paint('bold', 'Symptom')}: ${fields} after tick ${compared?.tick ?? tick}`,
    ...rows,
    ...more,
  ];
}
