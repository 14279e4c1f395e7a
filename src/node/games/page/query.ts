import type { RecordingReader } from '../../../format/recording-reader.ts';
import { noCodeAt, notInGame, type Query, type QueryProgress } from '../../../query/query.ts';
import { LineProbe } from '../../build/line-probe.ts';
import type { BrowserReplayer } from '../../driver/browser-replayer.ts';
import type { PageReplayOptions } from './replay-site.ts';

const SLICE_MS = 200;

/** It closes the replayer. */
export async function* queryPage(
  replayer: BrowserReplayer<PageReplayOptions>,
  recording: RecordingReader,
  query: Query,
): AsyncGenerator<QueryProgress> {
  const { line } = query;
  const probe = line && new LineProbe(line, query.expression);
  try {
    await replayer.open(recording, { query, probe });
    for (let done = false; !done; ) {
      const progress = await replayer.call<QueryProgress>('answer', SLICE_MS);
      done = progress.done;
      // A script may be loaded at any tick.
      if (probe && !probe.hasMetLine && (done || probe.hasMetFile)) {
        throw probe.hasMetFile ? noCodeAt({ ...line, file: probe.file }) : notInGame(probe.file);
      }
      yield progress;
    }
  } finally {
    await replayer.close();
  }
}
