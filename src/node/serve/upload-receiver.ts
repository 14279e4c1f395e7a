import { messageOf, RetickError } from '../../format/errors.ts';
import { FileReader } from '../../format/file-reader.ts';
import {
  type Delivery,
  GAME_SCRIPT,
  type Outcome,
  type Thrown,
} from '../../player/module/setup.ts';
import { verify } from '../../run/verify.ts';
import type { Bundle } from '../build/bundle.ts';
import { loaderFor } from '../build/load-bundle.ts';
import { SourceMapper } from '../build/source-mapper.ts';
import { readInput } from '../files/read.ts';
import { type Destination, RecordingFile } from '../files/recording-file.ts';
import { nextNumberedName } from '../files/recording-names.ts';
import type { RecordSession } from './options.ts';

type Incoming = {
  page: string;
  file: RecordingFile;
  size: number;
  open: boolean;
  failure?: unknown;
};

/** Writes the recordings that pages send, each to a file of its own. */
export class Intake {
  /** How many have been finished, or have failed. */
  ended = 0;
  /** The first write that failed. */
  failure: unknown;
  readonly sourceMapper: SourceMapper;
  private readonly bundle: Bundle;
  private readonly session: Pick<RecordSession, 'destination' | 'onRecorded' | 'say'>;
  private readonly recordings = new Map<string, Incoming>();
  private readonly reports: Promise<void>[] = [];

  constructor(bundle: Bundle, session: Intake['session']) {
    this.bundle = bundle;
    this.session = session;
    this.sourceMapper = new SourceMapper(bundle);
  }

  get openCount(): number {
    return [...this.recordings.values()].filter(({ open }) => open).length;
  }

  pathOf(id: string): string | undefined {
    return this.recordings.get(id)?.file.path;
  }

  /** Returns the file's path, or throws why it cannot be written. */
  take({ page, id, takenOver, offset, bytes, outcome }: Delivery): string {
    let incoming = this.recordings.get(id);
    if (offset > (incoming?.size ?? 0)) {
      throw new RetickError('usage', 'The beginning of this recording went to another command.');
    }
    if (!incoming) {
      const file = new RecordingFile(this.nextDestination(takenOver));
      incoming = { page, file, size: 0, open: true };
      this.recordings.set(id, incoming);
    }
    if (incoming.open) {
      // What a closing page sends repeats all that it has had no answer to.
      const news = bytes.subarray(incoming.size - offset);
      incoming.size += news.length;
      this.write(incoming, news, outcome);
    } else if (offset + bytes.length > incoming.size) {
      incoming.failure ??= new RetickError('usage', `${incoming.file.path} is finished already.`);
    }
    if (incoming.failure) throw incoming.failure;
    return incoming.file.path ?? '';
  }

  /** Finishes, from the pieces that have come, what a page left open. With no page, all of them. */
  endFor(page?: string): void {
    for (const incoming of this.recordings.values()) {
      if (incoming.open && (page ?? incoming.page) === incoming.page) {
        this.write(incoming, new Uint8Array(), 'unknown');
      }
    }
  }

  async reported(): Promise<void> {
    await Promise.all(this.reports);
  }

  private write(incoming: Incoming, bytes: Uint8Array, outcome?: Outcome | 'unknown'): void {
    try {
      if (bytes.length > 0) incoming.file.append(bytes);
      if (!outcome) return;
      this.report(incoming.file.finish(), outcome);
    } catch (error) {
      incoming.failure = error;
      this.failure ??= error;
      this.session.say(`retick: ${messageOf(error)}`);
    }
    incoming.open = false;
    this.ended++;
  }

  private report(file: string | undefined, outcome: Outcome | 'unknown'): void {
    const { onRecorded } = this.session;
    const { thrown, ...rest }: Outcome = outcome === 'unknown' ? {} : outcome;
    const ending = {
      ...rest,
      ...(thrown && {
        thrown: errorOf(thrown),
        at: this.sourceMapper.ofError(thrown, GAME_SCRIPT),
      }),
    };
    if (file === undefined) {
      if (thrown) onRecorded({ ticks: 0, ...ending });
      return;
    }
    const bytes = readInput(file);
    const ticks = Math.max(0, new FileReader(bytes).lastTick);
    if (outcome === 'unknown') {
      // The page could not say what the game came to, but a replay can.
      const replaying = verify(loaderFor(this.bundle), bytes);
      this.reports.push(replaying.then(({ result }) => onRecorded({ file, ticks, result })));
    } else {
      onRecorded({ file, ticks, ...ending });
    }
  }

  /** The first recording gets the name that was asked for, and later ones are numbered beside it. */
  private nextDestination(takenOver: boolean): Destination {
    const { output, force, keep } = this.session.destination;
    // A take-over prunes nothing, or the original might go.
    if (output === undefined) return takenOver ? {} : { keep };
    const used = [...this.recordings.values()].some(({ file }) => file.path);
    return used ? { output: nextNumberedName(output) } : { output, force };
  }
}

/** What the page's game threw, as near as it can be made again. */
function errorOf({ name, message }: Thrown): unknown {
  return name === '' ? message : Object.assign(new Error(message), { name });
}
