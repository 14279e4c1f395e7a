import { jsonReady } from '../../../format/json.ts';
import { show } from '../../../format/text.ts';
import type { Verdict } from '../../../run/verdict.ts';

const MAX_FIELD_CHARACTERS = 256 * 1024;
const MAX_CHANGES = 1000;

/**
 * The verdict as JSON data, fit to leave the process. A few kilobytes of a hostile file can inflate
 * to a header of many megabytes, so an oversized field is replaced by a short excerpt of it.
 */
export function plainVerdict({ ...verdict }: Verdict): Verdict {
  if (verdict.header) verdict.header = bounded(verdict.header);
  if (verdict.changed) verdict.changed = verdict.changed.slice(0, MAX_CHANGES).map(bounded);
  return jsonReady(verdict) as Verdict;
}

function bounded<Fields extends object>(fields: Fields): Fields {
  const fitted = Object.entries(fields).map(([key, value]) => {
    const size = JSON.stringify(jsonReady(value))?.length ?? 0;
    return [key, size > MAX_FIELD_CHARACTERS ? show(value) : value];
  });
  return Object.fromEntries(fitted);
}
