import { concatBytes } from '../format/bytes.ts';
import { messageOf } from '../format/errors.ts';
import { encodeValue } from '../format/values.ts';
import {
  type Delivery,
  type Outcome,
  type Receipt,
  ROUTES,
  type Thrown,
} from '../player/module/setup.ts';
import { natively } from '../sources/deterministic-globals.ts';

// Browsers let a closing page send 64 KiB.
const PARTING_BYTES = 60_000;
const MAX_TEXT = 20_000;

const randomName = (): string => natively(() => crypto.randomUUID());

export function describeThrown(error: unknown): Thrown {
  const { name, stack, place } = Object(error);
  return {
    name: error instanceof Error ? String(name) : '',
    message: messageOf(error).slice(0, MAX_TEXT),
    stack: String(stack).slice(0, MAX_TEXT),
    place: place && { file: String(place.file), line: Number(place.line) },
  };
}

async function post(route: string, message: unknown): Promise<string> {
  const body = encodeValue(message).slice();
  const response = await fetch(route, { method: 'POST', body }).catch(() => {
    throw new Error('The retick command has ended.');
  });
  if (response.ok) return response.text();
  throw new Error(await response.text());
}

/** The page's line to the command that served it. */
export class ServerLink {
  readonly page = randomName();
  /** Set once the command has said that it is ending. */
  ended = false;
  private events: EventSource | undefined;

  /**
   * Says that the page is there, until it closes. `onStop` is called if the command is interrupted.
   * Only a page that records does this, since a browser keeps few connections to one server.
   */
  attend(onStop: () => void): void {
    if (this.events) return;
    const events = new EventSource(`${ROUTES.presence}?page=${this.page}`);
    this.events = events;
    events.onmessage = () => {
      this.ended = true;
      onStop();
    };
    // Left to itself it would join the next command that takes this port.
    events.onerror = () => events.close();
  }

  async locate(error: unknown): Promise<string | undefined> {
    return (await post(ROUTES.locate, describeThrown(error)).catch(() => '')) || undefined;
  }
}

/** Sends one recording's pieces to the command, in order, while play goes on. */
export class Upload {
  readonly id = randomName();
  /** Where the command writes it, once that is known. */
  file: string | undefined;
  /** Why it is not being saved. */
  failure: string | undefined;
  private readonly heading: Pick<Delivery, 'page' | 'id' | 'takenOver'>;
  /** Pieces that the command has not confirmed, from `offset` on. */
  private readonly waiting: Uint8Array[] = [];
  private offset = 0;
  private outcome: Outcome | undefined;
  private sending: Promise<void> | undefined;

  constructor({ page }: ServerLink, takenOver: boolean) {
    this.heading = { page, id: this.id, takenOver };
  }

  /** Pieces only gather until this is called, so that a take-over that is cancelled leaves no file. */
  start(): void {
    this.sending = Promise.resolve();
    this.sendSoon();
  }

  add(piece: Uint8Array): void {
    if (this.failure) return;
    this.waiting.push(piece);
    this.sendSoon();
  }

  /** Resolves once the file is finished, or has failed. */
  async finish(outcome: Outcome): Promise<void> {
    this.outcome = outcome;
    this.sendSoon();
    await this.sending;
  }

  /** For a page that is closing, and cannot wait for answers. The command ends what does not fit. */
  sendParting(): void {
    let size = 0;
    const fitting = this.waiting.filter((piece) => {
      size += piece.length;
      return size <= PARTING_BYTES;
    });
    const whole = this.deliveryOf(fitting);
    for (const delivery of [whole, { ...whole, outcome: undefined }]) {
      if (navigator.sendBeacon(ROUTES.pieces, encodeValue(delivery).slice())) return;
    }
  }

  private deliveryOf(pieces: Uint8Array[]): Delivery {
    const outcome = pieces.length === this.waiting.length ? this.outcome : undefined;
    return { ...this.heading, offset: this.offset, bytes: concatBytes(pieces), outcome };
  }

  private sendSoon(): void {
    this.sending = this.sending?.then(() => this.send());
  }

  private async send(): Promise<void> {
    const count = this.waiting.length;
    const delivery = this.deliveryOf(this.waiting);
    if (this.failure || (count === 0 && !delivery.outcome)) return;
    try {
      this.file = (JSON.parse(await post(ROUTES.pieces, delivery)) as Receipt).file;
      this.waiting.splice(0, count);
      this.offset += delivery.bytes.length;
      if (delivery.outcome) this.outcome = undefined;
    } catch (error) {
      this.failure = messageOf(error);
    }
  }
}
