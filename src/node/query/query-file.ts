import { existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { RetickError } from '../../format/errors.ts';
import { RecordingReader } from '../../format/recording-reader.ts';
import type { SourceLocation } from '../../format/source-location.ts';
import type { CodeSite, Query, QueryAnswer, QueryProgress } from '../../query/query.ts';
import { checkKind } from '../../run/policy.ts';
import type { GameDriver, QueryOptions } from '../driver/driver.ts';
import { checkTickRange } from './tick-range.ts';

export type LocatedAnswer = Omit<QueryAnswer, 'site'> & { writtenAt?: SourceLocation };

type QueryRequest = QueryOptions &
  Partial<Pick<Query, 'from' | 'to' | 'line'>> &
  Pick<Query, 'kind' | 'expression'>;

const MAX_SITES = 10_000;

/** Yields the answers in batches, and returns why the replay ended, if it did before `to`. */
export async function* queryRecording(
  game: GameDriver,
  bytes: Uint8Array,
  { engine, local, ...request }: QueryRequest,
): AsyncGenerator<LocatedAnswer[], QueryProgress['stop']> {
  const recording = new RecordingReader(bytes);
  const { header, lastTick } = recording;
  checkKind(header, game.spec.kind);
  const { kind, from = 0, to = lastTick } = request;
  checkTickRange(kind === 'at' ? to : from, to, lastTick);
  if (to < recording.firstTick) {
    const message = `The recording starts from a snapshot at tick ${recording.firstTick}, so it has no tick ${to}.`;
    throw new RetickError('usage', message, { argument: '--at' });
  }
  const line = request.line && { ...request.line, file: pathInGame(game, request.line.file) };
  const query = { ...request, from, to, line, findsWriters: kind === 'changes' };
  const { progress, locate } = await game.query(recording, query, { engine, local });
  const lines = new Map<string, SourceLocation | undefined>();
  const lineOf = (site: CodeSite): SourceLocation | undefined => {
    const key = site.stack ?? JSON.stringify(site.place);
    if (lines.size > MAX_SITES) lines.clear();
    if (!lines.has(key)) lines.set(key, locate(site));
    return lines.get(key);
  };
  for await (const { answers, stop } of progress) {
    yield answers.map(({ site, ...answer }) => ({ ...answer, writtenAt: site && lineOf(site) }));
    if (stop) return stop;
  }
  return undefined;
}

/** From the game's folder, or else from the working folder, as retick prints its paths. */
function pathInGame(game: GameDriver, file: string): string {
  const { path } = game.spec;
  const folder = statSync(path).isDirectory() ? path : dirname(path);
  const found = [folder, game.spec.root ?? '.', '.']
    .map((each) => resolve(each, file))
    .find(existsSync);
  if (found) return realpathSync.native(found);
  throw new RetickError('file', `${file} is not in the game's folder.`, { path: file });
}
