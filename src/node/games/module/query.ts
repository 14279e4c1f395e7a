import { resolve } from 'node:path';
import type MagicString from 'magic-string';
import { defined } from '../../../format/assert.ts';
import type { RecordingReader } from '../../../format/recording-reader.ts';
import { inDependency } from '../../../format/source-location.ts';
import { noCodeAt, notInGame, type Query } from '../../../query/query.ts';
import { queryModule } from '../../../query/query-module.ts';
import { BUILD } from '../../../run/game.ts';
import type { Bundle } from '../../build/bundle.ts';
import { editedOf } from '../../build/edits.ts';
import { isLua } from '../../build/game-entry.ts';
import { LineProbe } from '../../build/line-probe.ts';
import { loaderFor } from '../../build/load-bundle.ts';
import { SourceMapper } from '../../build/source-mapper.ts';
import { traceWrites } from '../../build/trace-writes.ts';
import type { Answers, QueryOptions } from '../../driver/driver.ts';
import { portablePath, shownPath } from '../../files/paths.ts';

export function queryBundle(
  bundle: Bundle,
  recording: RecordingReader,
  query: Query,
  { local = recording.header.local }: QueryOptions,
): Answers {
  const { root, entry, files } = bundle;
  const line = query.line && { ...query.line, file: portablePath(root, query.line.file) };
  if (line && !(line.file in files) && !inDependency(line)) {
    throw notInGame(shownPath(resolve(root, line.file)));
  }
  const hooked = isLua(entry) ? undefined : hooksIn(bundle, query);
  const loader = loaderFor(bundle, hooked && editedOf(hooked));
  const progress = queryModule(loader, recording, { ...query, line }, { local });
  return { progress, locate: defined(loader[BUILD].locate, 'a bundle has a source map') };
}

export function tracedBundle(bundle: Bundle): MagicString {
  const mapper = new SourceMapper(bundle);
  return traceWrites(bundle.code, ({ line, column }) => {
    const at = mapper.at(line, column);
    return at !== undefined && !inDependency(at);
  });
}

function hooksIn(bundle: Bundle, query: Query): MagicString | undefined {
  if (!query.line) return query.findsWriters ? tracedBundle(bundle) : undefined;
  const mapper = new SourceMapper(bundle);
  const probe = new LineProbe(query.line, query.expression);
  const hooked = probe.insert(bundle.code, ({ line, column }) => {
    const at = mapper.at(line, column);
    return at && { ...at, name: mapper.nameAt(line, column) };
  });
  if (hooked) return hooked;
  throw noCodeAt({ file: probe.file, line: query.line.line });
}
