import { deserializeError } from '../../format/error-data.ts';
import type { RecordingReader } from '../../format/recording-reader.ts';
import type { InspectRequest } from './inspect-tick.ts';
import { realPost, receive } from './natives.ts';
import type { Anything } from './patch.ts';
import { runtime } from './runtime.ts';
import { streamOf } from './schema.ts';
import type {
  FromWorker,
  PlayedTick,
  ReplayNote,
  RerunTick,
  StreamScript,
  TickToPlay,
  ToWorker,
} from './streams.ts';

type ReplayedWorker = { name: string; port: MessagePort; ended: boolean };

/** The page's hold on the workers of a replay, which run one tick at a time, when it says so. */
export class ReplayedWorkers {
  private readonly reader: RecordingReader;
  private readonly onNote: (note: ReplayNote) => void;
  private readonly workers = new Map<string, ReplayedWorker>();
  private lastTicks: Map<string, number> | undefined;
  private onPlayed: ((played: Anything) => void) | undefined;

  constructor(reader: RecordingReader, onNote: (note: ReplayNote) => void) {
    this.reader = reader;
    this.onNote = onNote;
  }

  /** Its script's path, or undefined if the game has started no such worker. */
  nameOf(id: string): string | undefined {
    return this.workers.get(id)?.name;
  }

  play(id: string, tick: TickToPlay, inspect?: InspectRequest): Promise<PlayedTick | undefined> {
    return this.ask(id, { type: 'play', ...tick, painting: runtime.painting, inspect });
  }

  rerun(id: string, tick: number, script: StreamScript | undefined): Promise<RerunTick> {
    return this.ask(id, { type: 'rerun', tick, script, painting: runtime.painting });
  }

  /** A worker that the game has ended may still have ticks to play, as may those that it started. */
  closeEnded(tick: number): void {
    for (const [id, { ended }] of this.workers) {
      if (!ended || this.lastTickOf(id) > tick) continue;
      this.send(id, { type: 'stop' });
      this.workers.delete(id);
    }
  }

  readonly hear = (message: FromWorker): void => {
    if (message.type === 'started') {
      this.workers.set(message.id, { ...message, ended: false });
      receive(message.port, this.hear);
    } else if (message.type === 'ended') {
      const worker = this.workers.get(message.id);
      if (worker) worker.ended = true;
    } else if (message.type === 'played') this.onPlayed?.(message.played);
    else if (message.type === 'note') {
      const { note } = message;
      this.onNote('error' in note ? { ...note, error: deserializeError(note.error) } : note);
    }
  };

  private ask<Played>(id: string, message: ToWorker): Promise<Played> {
    this.send(id, message);
    return new Promise((resolve) => {
      this.onPlayed = resolve;
    });
  }

  private send(id: string, message: ToWorker): void {
    const port = this.workers.get(id)?.port;
    if (port) realPost(port, message);
  }

  private lastTickOf(id: string): number {
    if (!this.lastTicks) {
      this.lastTicks = new Map();
      for (const { tick, entries } of this.reader.records()) {
        for (let each = streamOf(entries); each; each = each.replace(/.\d*$/s, '')) {
          this.lastTicks.set(each, tick);
        }
      }
    }
    return this.lastTicks.get(id) ?? -1;
  }
}
