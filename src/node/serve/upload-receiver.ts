import { randomUUID } from 'node:crypto';
import { rmSync, statSync } from 'node:fs';
import type { WebSocket } from 'ws';
import { concatBytes } from '../../format/bytes.ts';
import { compact, withHeader } from '../../format/compact.ts';
import { deserializeError } from '../../format/error-data.ts';
import { messageOf } from '../../format/errors.ts';
import { RecordingReader } from '../../format/recording-reader.ts';
import { printable } from '../../format/text.ts';
import { decodeValue } from '../../format/values.ts';
import type { CommandMessage, Outcome, TabMessage } from '../../upload/protocol.ts';
import type { GameSite } from '../driver/driver.ts';
import { printablePath } from '../files/paths.ts';
import { type Destination, RecordingFile } from '../files/recording-file.ts';
import { nextNumberedName } from '../files/recording-names.ts';
import type { Recorded } from '../scripts/record-headless.ts';
import type { ServeOptions } from './options.ts';
import { TabConnection } from './tab-connection.ts';

/** A recording that a tab is sending. It gets a file when its first piece comes. */
type Incoming = {
  id: string;
  takenOver: boolean;
  pieces: Uint8Array[];
  file?: RecordingFile;
  result?: unknown;
};

type ReceiverOptions = Pick<ServeOptions, 'say' | 'destination' | 'onRecorded' | 'onGameError'>;

const MAX_WARNINGS = 100;

/** Writes the recordings that tabs send, each to a file of its own. */
export class UploadReceiver {
  /** How many have been finished, or have failed. */
  ended = 0;
  /** The first write that failed. */
  failure: unknown;
  /** The path of each file by the id of its recording, oldest first. */
  readonly files = new Map<string, string>();
  private readonly site: GameSite;
  private readonly options: ReceiverOptions;
  private readonly tabs = new Map<string, TabConnection>();
  private readonly incoming = new Map<TabConnection, Incoming>();
  private readonly warnings = new Set<string>();
  private readonly reports: Promise<void>[] = [];
  /** A finished recording in which nothing happened. The next one replaces it. */
  private empty: { id: string; recorded: Recorded & { file: string } } | undefined;

  constructor(site: GameSite, options: ReceiverOptions) {
    this.site = site;
    this.options = options;
  }

  get tabCount(): number {
    return this.tabs.size;
  }

  connect(id: string, socket: WebSocket, onGone: () => void): void {
    const tab: TabConnection = new TabConnection(socket, {
      onMessage: (bytes) =>
        this.guarded(tab, () => this.receive(tab, decodeValue(bytes) as TabMessage)),
      isRecording: () => this.incoming.has(tab),
      onGone: () => {
        this.guarded(tab, () => this.finish(tab));
        this.tabs.delete(id);
        onGone();
      },
    });
    this.tabs.set(id, tab);
  }

  receiveBeacon(id: string, index: number, bytes: Uint8Array): void {
    this.tabs.get(id)?.receive(index, bytes);
  }

  tellAll(message: CommandMessage): void {
    for (const tab of this.tabs.values()) tab.send(message);
  }

  /** Asks each tab to end its recording, and finishes from its pieces any that does not. */
  async stopAll(): Promise<void> {
    await Promise.all(Array.from(this.tabs.values(), (tab) => tab.stop()));
    if (this.empty) this.options.onRecorded(this.empty.recorded);
    this.empty = undefined;
    await Promise.all(this.reports);
  }

  private receive(tab: TabConnection, message: TabMessage): void {
    const { options, site } = this;
    if (message.type === 'begin') this.begin(tab, message.takenOver);
    else if (message.type === 'piece') this.append(tab, message.bytes, message.result);
    else if (message.type === 'end') this.finish(tab, message.outcome);
    else if (message.type === 'warning') {
      if (this.isFirstMention(message.message)) {
        options.say(`Warning: ${printable(message.message, 1000)}`);
      }
    } else if (this.isFirstMention(message.error.stack + message.error.message)) {
      const error = deserializeError(message.error);
      options.onGameError?.(error, message.tick, site.locate(error));
    }
  }

  private isFirstMention(warning: string): boolean {
    if (this.warnings.has(warning) || this.warnings.size >= MAX_WARNINGS) return false;
    this.warnings.add(warning);
    return true;
  }

  private begin(tab: TabConnection, takenOver: boolean): void {
    this.incoming.set(tab, { id: randomUUID(), takenOver, pieces: [] });
    if (this.empty) {
      const { id, recorded } = this.empty;
      this.empty = undefined;
      this.files.delete(id);
      if (statSync(recorded.file, { throwIfNoEntry: false })?.isFile()) {
        rmSync(recorded.file);
        this.options.say(`Deleted ${printablePath(recorded.file)}, in which nothing happened.`);
      }
    } else if (this.files.size > 0 && !takenOver && !this.options.destination.folder) {
      this.options.say('The page was loaded again, so another file begins.');
    }
  }

  private append(tab: TabConnection, piece: Uint8Array, result: unknown): void {
    const incoming = this.incoming.get(tab);
    // Pieces may still be on their way when a write fails.
    if (!incoming) return;
    incoming.file ??= new RecordingFile(this.nextDestination(incoming.takenOver));
    const file = incoming.file.append(piece);
    incoming.result = result;
    if (incoming.pieces.push(piece) > 1) return;
    this.files.set(incoming.id, file);
    tab.send({ type: 'saving', file, id: incoming.id });
  }

  /** With no `outcome`, the tab could not say how play ended. */
  private finish(tab: TabConnection, outcome?: Outcome): void {
    const incoming = this.incoming.get(tab);
    if (!incoming) return;
    const { id, file, pieces } = incoming;
    const thrown = outcome?.thrown && deserializeError(outcome.thrown);
    const ending = { result: incoming.result, ...outcome, thrown, at: this.site.locate(thrown) };
    const recording = file && new RecordingReader(this.finishedBytes(pieces));
    const path = file?.finish(recording?.bytes);
    this.end(tab, { type: 'saved' });
    if (!recording || path === undefined) {
      if (thrown !== undefined) this.options.onRecorded({ ticks: 0, ...ending });
      return;
    }
    const recorded = { file: path, ticks: Math.max(0, recording.lastTick), ...ending };
    const replaying = !outcome && this.site.resultOf?.(recording.bytes);
    if (replaying) {
      this.reports.push(
        replaying.then((result) => this.options.onRecorded({ ...recorded, result })),
      );
    } else if (!this.empty && this.incoming.size === 0 && this.site.isEmpty?.(recording)) {
      this.empty = { id, recorded };
    } else this.options.onRecorded(recorded);
  }

  private finishedBytes(pieces: Uint8Array[]): Uint8Array {
    return compact(
      withHeader(concatBytes(pieces), (header) => this.site.finalHeader?.(header) ?? header),
    );
  }

  private end(tab: TabConnection, answer: CommandMessage): void {
    this.incoming.delete(tab);
    this.ended++;
    tab.send(answer);
  }

  private guarded(tab: TabConnection, run: () => void): void {
    try {
      run();
    } catch (error) {
      this.failure ??= error;
      this.options.say(`retick: ${messageOf(error)}`);
      this.end(tab, { type: 'failed', message: messageOf(error) });
    }
  }

  /** The first recording gets the name that was asked for, and later ones are numbered beside it. */
  private nextDestination(takenOver: boolean): Destination {
    const { output, force, ...stamped } = this.options.destination;
    // A take-over prunes nothing, or the original might go.
    if (output === undefined) return takenOver ? { gamePath: stamped.gamePath } : stamped;
    return this.files.size > 0 ? { output: nextNumberedName(output) } : { output, force };
  }
}
