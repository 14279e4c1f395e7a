import type { Header } from '../format/header.ts';
import { RecordingReader } from '../format/recording-reader.ts';

// The file is untrusted, and this is more than five minutes of frames within one pause.
const MAX_DRAWS = 20_000;

/** A file under examination. Each run reads it with a reader of its own. */
export class Recording {
  readonly bytes: Uint8Array;
  readonly reader: RecordingReader;
  readonly header: Header;
  readonly lastTick: number;
  private drawCounts: Uint16Array | undefined;

  constructor(bytes: Uint8Array) {
    this.bytes = bytes;
    this.reader = new RecordingReader(bytes);
    this.header = this.reader.header;
    this.lastTick = this.reader.lastTick;
  }

  /** For each tick, how often `draw` ran before it. */
  get draws(): Uint16Array {
    if (!this.drawCounts) {
      this.drawCounts = new Uint16Array(this.lastTick + 2);
      for (const { tick, draws } of this.reader.records()) {
        this.drawCounts[tick] = Math.min(draws, MAX_DRAWS);
      }
    }
    return this.drawCounts;
  }
}
