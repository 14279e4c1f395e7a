import { serializeError } from '../format/error-data.ts';
import { RetickError } from '../format/errors.ts';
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

/** Set once this page has connected to a command. An exported page never does. */
let isServed = false;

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
    isServed = true;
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

  /**
   * Sends at once, since the tab may be closing. Resolves when the file is finished or has failed.
   */
  finish(outcome: Outcome): Promise<void> {
    this.socket.send({ type: 'end', outcome });
    return this.settled;
  }

  settle(failure: string | undefined): void {
    this.failure = failure;
    this.onSettled();
  }
}

/** Gives the command's answer, or throws its refusal. */
export async function postToServer(
  path: string,
  bytes: Uint8Array,
  signal?: AbortSignal,
): Promise<Response> {
  const response = await fetch(path, { method: 'POST', body: bytes.slice(), signal }).catch(() => {
    throw new RetickError('interrupted', COMMAND_ENDED);
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/** Asks the command for the user's own line of an error, as `file:line`. */
export async function locateOnServer(
  error: unknown,
  { isTraced = false } = {},
): Promise<string | undefined> {
  if (!isServed) return undefined;
  const path = ROUTES.locate + (isTraced ? '?traced' : '');
  const response = await postToServer(path, encodeValue(serializeError(error))).catch(
    () => undefined,
  );
  return (await response?.text()) || undefined;
}

/** The text, with the user's own line of the error below it if the command knows that. */
export async function withLocation(text: string, error: unknown): Promise<string> {
  const place = error === undefined ? undefined : await locateOnServer(error);
  return place ? `${text}\nat ${place}` : text;
}

/** Saves a recording among the project's tests, and gives its path. */
export async function keepOnServer(bytes: Uint8Array, name: string): Promise<string> {
  return (await postToServer(`${ROUTES.keep}?${new URLSearchParams({ name })}`, bytes)).text();
}

export async function lendToServer({
  name,
  bytes,
}: {
  name: string;
  bytes: Uint8Array;
}): Promise<void> {
  await postToServer(`${ROUTES.lend}?${new URLSearchParams({ name })}`, bytes);
}

export async function diagnoseOnServer(bytes: Uint8Array, signal: AbortSignal): Promise<string> {
  return (await postToServer(ROUTES.diagnose, bytes, signal)).text();
}
