const BATCH_LENGTH = 64 * 1024;

/** Lines with their ends, joined into pieces that are worth a write each. */
export function* lineBatches(lines: Iterable<string>): Generator<string, void> {
  let batch = '';
  for (const line of lines) {
    batch += `${line}\n`;
    if (batch.length < BATCH_LENGTH) continue;
    yield batch;
    batch = '';
  }
  yield batch;
}
