import { serializeError } from '../format/error-data.ts';
import { encodeValue } from '../format/values.ts';
import { natively } from '../sources/deterministic-globals.ts';
import { type CommandMessage, type Outcome, ROUTES, type TabMessage } from './protocol.ts';

type SocketListeners = {
  /** The command is ending, and asks for the rest of the recording. */
  onStop?(): void;
  /** The recording under way can no longer be saved. */
  onFailure?(): void;
  onEdited?(failure: string | undefined): void;
};

const COMMAND_ENDED = 'The retick command has ended.';

/** A tab's connection to the command that served it. */
export class UploadSocket {
  /** Set once the command has said that it is ending, or has gone. */
  ended = false;
  private readonly path = `${ROUTES.upload}?tab=${natively(() => crypto.randomUUID())}`;
  private readonly socket = new WebSocket(`${location.origin.replace('http', 'ws')}${this.path}`);

  private sent = 0;
  private isClosing = false;
  private readonly unsent: Uint8Array<ArrayBuffer>[] = [];
  private readonly listeners: SocketListeners;
  private upload: Upload | undefined;

  constructor(listeners: SocketListeners = {}) {
    this.listeners = listeners;
    // This comes before the listeners that end the recording.
    addEventListener('pagehide', () => {
      this.isClosing = true;
    });
    this.socket.addEventListener('open', () => this.flush());
    this.socket.addEventListener('message', ({ data }) => this.receive(JSON.parse(data)));
    this.socket.addEventListener('close', () => {
      this.ended = true;
      this.receive({ type: 'failed', message: COMMAND_ENDED });
    });
  }

  begin(takenOver = false): Upload {
    this.upload = new Upload(this);
    this.send({ type: 'begin', takenOver });
    return this.upload;
  }

  send(message: TabMessage): void {
    const bytes = encodeValue(message).slice();
    if (this.isClosing) navigator.sendBeacon(`${this.path}&index=${this.sent}`, bytes);
    this.sent++;
    if (this.socket.readyState <= this.socket.OPEN) this.unsent.push(bytes);
    this.flush();
  }

  close(): void {
    this.socket.close();
  }

  private flush(): void {
    if (this.socket.readyState !== this.socket.OPEN) return;
    for (const bytes of this.unsent.splice(0)) this.socket.send(bytes);
  }

  private receive(message: CommandMessage): void {
    const { upload } = this;
    if (message.type === 'stop') {
      this.ended = true;
      this.listeners.onStop?.();
    } else if (message.type === 'edited') this.listeners.onEdited?.(message.failure);
    else if (message.type === 'saving') {
      if (upload) upload.target = message;
    } else if (upload) {
      this.upload = undefined;
      upload.settle(message.type === 'failed' ? message.message : undefined);
      if (upload.failure) this.listeners.onFailure?.();
    }
    if (this.ended && !this.upload) this.close();
  }
}

/** One recording on its way to the disk, while play goes on. */
export class Upload {
  /** Where the command writes it, and by what id it serves it, once that is known. */
  target: { file: string; id: string } | undefined;
  /** Why it is not being saved. */
  failure: string | undefined;
  private readonly socket: UploadSocket;
  private onSettled = (): void => {};
  private readonly settled = new Promise<void>((resolve) => {
    this.onSettled = resolve;
  });

  constructor(socket: UploadSocket) {
    this.socket = socket;
  }

  add(bytes: Uint8Array, result?: unknown): void {
    if (!this.failure) this.socket.send({ type: 'piece', bytes, result });
  }

  /** Sends at once, since the tab may be closing. Resolves when the file is finished or has failed. */
  finish(outcome: Outcome): Promise<void> {
    this.socket.send({ type: 'end', outcome });
    return this.settled;
  }

  settle(failure: string | undefined): void {
    this.failure = failure;
    this.onSettled();
  }
}

/** Asks the command for the user's own line of an error, as `file:line`. */
export async function locateOnServer(error: unknown): Promise<string | undefined> {
  const body = encodeValue(serializeError(error)).slice();
  const response = await fetch(ROUTES.locate, { method: 'POST', body }).catch(() => undefined);
  return (response?.ok && (await response.text())) || undefined;
}

/** Saves a recording among the project's tests, and gives its path. */
export async function keepOnServer(bytes: Uint8Array, name: string): Promise<string> {
  const response = await fetch(`${ROUTES.keep}?${new URLSearchParams({ name })}`, {
    method: 'POST',
    body: bytes.slice(),
  });
  const text = await response.text();
  if (!response.ok) throw new Error(text);
  return text;
}
