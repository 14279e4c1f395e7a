import { setTimeout as sleep } from 'node:timers/promises';
import type { WebSocket } from 'ws';
import type { CommandMessage } from '../../upload/protocol.ts';

/** How long a tab has to close once it is asked to stop. */
const STOPPING_MS = 5000;
/** A closing tab's beacons may come after its socket has closed. */
const BEACON_MS = 1500;
const POLL_MS = 20;

type TabListeners = {
  /** Gets each of the tab's messages once, in order. */
  onMessage(bytes: Uint8Array): void;
  /** Whether it is worth waiting for more. */
  isRecording(): boolean;
  onGone(): void;
};

/** The command's end of a tab's `UploadSocket`. */
export class TabConnection {
  private readonly socket: WebSocket;
  private readonly listeners: TabListeners;
  /** Messages that have come, by their number, until it is their turn. */
  private readonly waiting = new Map<number, Uint8Array>();
  private delivered = 0;
  private readonly gone: Promise<void>;

  constructor(socket: WebSocket, listeners: TabListeners) {
    this.socket = socket;
    this.listeners = listeners;
    let index = 0;
    socket.on('message', (bytes: Buffer) => this.receive(index++, bytes));
    socket.on('error', () => socket.terminate());
    this.gone = new Promise((resolve) => socket.on('close', resolve)).then(() => this.linger());
  }

  receive(index: number, bytes: Uint8Array): void {
    const { waiting } = this;
    if (index >= this.delivered) waiting.set(index, bytes);
    for (let next = waiting.get(this.delivered); next; next = waiting.get(this.delivered)) {
      waiting.delete(this.delivered++);
      this.listeners.onMessage(next);
    }
  }

  send(message: CommandMessage): void {
    // A tab that has closed needs no answer.
    this.socket.send(JSON.stringify(message), () => {});
  }

  /** Asks the tab to end its recording, and resolves when it has gone. */
  async stop(): Promise<void> {
    this.send({ type: 'stop' });
    await Promise.race([this.gone, sleep(STOPPING_MS, undefined, { ref: false })]);
    this.socket.terminate();
    await this.gone;
  }

  private async linger(): Promise<void> {
    for (let ms = 0; ms < BEACON_MS && this.listeners.isRecording(); ms += POLL_MS) {
      await sleep(POLL_MS);
    }
    this.listeners.onGone();
  }
}
