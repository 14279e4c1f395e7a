// What the terminal report and the HTML report both tell.

import { formatLocation, inDependency, type SourceLocation } from '../../format/source-location.ts';
import { printable } from '../../format/text.ts';
import type { Cause, Diagnosis, SourceReader } from '../diagnosis.ts';
import { REMEDIES, SEE_RECIPES } from '../wording.ts';

/** A line to show, and what else there is to say of it. */
export type Link = { title: string; location: SourceLocation; more: string[] };

type ChainEntry = { standing: string; proven: boolean; message: string; links: Link[] };

const CONTEXT_LINES = 1;
const LINE_LENGTH = 140;
const SHOWN_CALLERS = 2;
const PROVEN = 'Cause (proven: undoing it ends the desync)';
// These are plain to see, so there is nothing to prove.
const STANDINGS: Record<string, string | undefined> = {
  header: 'Difference',
  inputs: 'Difference',
  build: 'Difference',
  engine: 'Difference',
  'changed-constant': 'Fault',
  warning: 'Warning',
};

export function headlineOf({ message, ticks, tried = [] }: Diagnosis): string {
  const conditions = tried.length > 0 ? `, the same under each of ${tried.length} conditions` : '';
  return printable(message ?? `${ticks} ticks${conditions}.`, 2000);
}

/** A `caller` finding is left out, since its line is shown with the write. */
export function chainOf(findings: readonly Cause[]): ChainEntry[] {
  return findings
    .filter(({ kind }) => kind !== 'caller')
    .map((finding) => {
      const { kind, proven, message } = finding;
      const standing = proven ? PROVEN : (STANDINGS[kind] ?? 'Suspect (not proven)');
      return { standing, proven, message: printable(message, 1000), links: linksOf(finding) };
    });
}

/** The write, and then the read that it misled. */
function linksOf(finding: Cause): Link[] {
  const { kind, writtenAt, readAt, writtenTick, tick, alsoReadAt = [] } = finding;
  const calls = (callers: SourceLocation[] = []): string[] =>
    ownFirst(callers)
      .slice(0, SHOWN_CALLERS)
      .map((caller) => `called from ${formatLocation(caller)}`);
  const within = (location: SourceLocation | undefined): string[] =>
    location ? [`within the library, at ${formatLocation(location)}`] : [];
  const links: Link[] = [];
  const { changedAt, alsoChangedAt = [] } = finding;
  if (changedAt) {
    const more = alsoChangedAt.map(
      (location) => `together with the edit at ${formatLocation(location)}`,
    );
    return [{ title: 'The edit', location: changedAt, more }];
  }
  if (writtenAt) {
    const { phase } = writtenAt;
    const time = ` ${phase === 'update' ? 'at' : 'before'} tick ${writtenTick}`;
    const when = writtenTick === undefined || phase === 'setup' ? '' : time;
    const match = kind === 'left-over-state' ? ' of the earlier match' : '';
    const title = phase === 'module' ? 'Declared' : `Written${inPhase(writtenAt)}${when}${match}`;
    links.push({
      title,
      location: writtenAt,
      more: [...within(finding.libraryWrittenAt), ...calls(finding.writeCallers)],
    });
  }
  if (readAt) {
    const title = `Read${inPhase(readAt)}${tick ? ` at tick ${tick}` : ''}`;
    const others = alsoReadAt.map((location) => `also read at ${formatLocation(location)}`);
    links.push({
      title,
      location: readAt,
      more: [...within(finding.libraryReadAt), ...calls(finding.readCallers), ...others],
    });
  }
  return links;
}

function ownFirst(callers: SourceLocation[]): SourceLocation[] {
  const own = callers.filter((caller) => !inDependency(caller));
  return own.length > 0 ? own : callers;
}

export function symptomLink({ differences = [] }: Diagnosis): Link | undefined {
  const { path, writtenAt: location } = differences.find(({ writtenAt }) => writtenAt) ?? {};
  return (
    location && {
      title: `${printable(path ?? '')} is written${inPhase(location)}`,
      location,
      more: [],
    }
  );
}

function inPhase({ phase }: SourceLocation): string {
  return phase ? ` in ${phase}` : '';
}

export function remediesFor(findings: readonly Cause[]): string[] {
  const remedies = findings.flatMap(({ kind }) => REMEDIES[kind] ?? []);
  const isInLibrary = findings.some(({ readAt, writtenAt, libraryReadAt, libraryWrittenAt }) =>
    [readAt, writtenAt, libraryReadAt, libraryWrittenAt].some(
      (location) => location && inDependency(location),
    ),
  );
  return [...new Set(remedies), ...(isInLibrary ? [`It lies in a library: ${SEE_RECIPES}`] : [])];
}

export function excerptOf(
  { file, line }: SourceLocation,
  read: SourceReader,
): { number: number; text: string; marked: boolean }[] {
  const first = Math.max(1, line - CONTEXT_LINES);
  const lines = (read(file)?.split(/\r\n|\r|\n/) ?? []).slice(first - 1, line + CONTEXT_LINES);
  return lines.map((text, index) => ({
    number: first + index,
    text: printable(text.replaceAll('\t', '  '), LINE_LENGTH),
    marked: first + index === line,
  }));
}
