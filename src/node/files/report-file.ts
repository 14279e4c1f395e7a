import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { RetickError } from '../../format/errors.ts';
import { withFile } from './file-errors.ts';
import { readHead } from './read.ts';

const HEAD_BYTES = 2048;

/** How each kind of report begins, in every release. */
const BEGINNINGS = {
  html: /^<!doctype html>\s*<html lang="en">(<meta [^>]*>\s*)+<title>retick: [a-z]+<\/title><style>/,
  junit: /^<\?xml [^>]*>\s*<testsuites name="retick (verify|rerun)" /,
};

/** Refuses a path at which a report would replace anything but an earlier one of its kind. */
export function checkReportPath(path: string, kind: keyof typeof BEGINNINGS): void {
  const stats = withFile('write', path, () => statSync(path, { throwIfNoEntry: false }));
  if (stats?.isDirectory()) {
    throw new RetickError('file', `Cannot write ${path}: it is a folder.`, { path });
  }
  // A pipe or a device has nothing to lose.
  if (!stats?.isFile() || stats.size === 0) return;
  if (BEGINNINGS[kind].test(new TextDecoder().decode(readHead(path, HEAD_BYTES)))) return;
  const problem = `${path} exists already, and is not a report that --${kind} wrote`;
  throw new RetickError('file-exists', `${problem}. Name another file.`, { path });
}

export function writeReport(path: string, text: string): void {
  withFile('write', path, () => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  });
}
