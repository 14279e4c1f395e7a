import type { Run } from 'retick';
import type { State } from './game.ts';

// Rollback netcode over packets that may come late, out of order or never. Peers 0 and 1 play, and
// the others watch.

/** How far a player may run ahead of the other's known buttons. */
export const ROLLBACK_TICKS = 20;
const SEATS = [0, 1];
const HOST = 0;
const MAX_BUTTONS_PER_PACKET = 240;

type Progress = {
  type: 'progress';
  /** By seat, the last tick up to which the sender has all buttons. */
  known: number[];
  /** The sender's own buttons that have not been acknowledged, from this tick on. */
  firstTick: number;
  buttons: number[];
  /** The sender's last tick without a guess, and its hash. */
  confirmedTick: number;
  hash: string;
};
export type Packet = Progress | { type: 'join' } | { type: 'snapshot'; bytes: number[] };

export type SessionOptions = {
  id: number;
  lastTick: number;
  /** Starts the run: at tick 0, or from the host's snapshot. */
  record(from?: Uint8Array): Promise<Run<State>>;
  send(to: number, packet: Packet): void;
};

export class Session {
  run: Run<State> | undefined;
  /** The ids of the other peers. */
  peers: number[] = [];
  rollbacks = 0;
  desync: { peer: number; tick: number } | undefined;
  readonly #options: SessionOptions;
  readonly #inbox: [from: number, packet: Packet][] = [];
  /** By seat and tick: the real buttons up to `#known`, and guesses after it. */
  readonly #buttons: number[][] = [[], []];
  #known = [0, 0];
  readonly #acknowledged = new Map<number, number>();
  readonly #hashes: string[] = [];
  #theirHashes: { peer: number; tick: number; hash: string }[] = [];

  constructor(options: SessionOptions) {
    this.#options = options;
  }

  /** The last tick that ran on real buttons alone. */
  get confirmedTick(): number {
    return Math.min(...this.#known, this.run?.tick ?? 0);
  }

  get isOver(): boolean {
    return this.confirmedTick === this.#options.lastTick;
  }

  receive(from: number, packet: Packet): void {
    this.#inbox.push([from, packet]);
  }

  /** Call it once for each tick of real time, also after the end, as others may still lack buttons. */
  async advance(buttons: number): Promise<void> {
    const packets = this.#inbox.splice(0);
    const run = this.run ?? (await this.#start(packets));
    if (!run) return;
    if (!run.done) await this.#play(run, packets, buttons);
    this.#compareHashes();
    for (const [from, { type }] of packets) {
      if (type === 'join') await this.#sendSnapshot(run, from);
    }
    for (const peer of this.peers) this.#sendProgress(peer);
  }

  /** The recording, without the ticks that rest on a guess. */
  async finish(): Promise<Uint8Array<ArrayBuffer> | undefined> {
    if (this.run && !this.run.done) await this.run.rollback(this.confirmedTick);
    return this.run?.finish();
  }

  async #start(packets: [number, Packet][]): Promise<Run<State> | undefined> {
    const { id, record, send } = this.#options;
    const snapshot = packets.map(([, packet]) => packet).find((each) => each.type === 'snapshot');
    if (!SEATS.includes(id) && !snapshot) {
      send(HOST, { type: 'join' });
      return undefined;
    }
    const run = await record(snapshot && Uint8Array.from(snapshot.bytes));
    this.#known = [run.tick, run.tick];
    this.#hashes[run.tick] = run.hash();
    this.run = run;
    return run;
  }

  async #play(run: Run<State>, packets: [number, Packet][], buttons: number): Promise<void> {
    const { id, lastTick } = this.#options;
    const present = run.tick;
    const firstWrong = Math.min(
      ...packets.map(([from, packet]) =>
        packet.type === 'progress' ? this.#learn(from, packet) : Infinity,
      ),
    );
    if (firstWrong <= present) {
      this.rollbacks++;
      await run.rollback(firstWrong - 1);
      this.#stepTo(run, present);
    }
    const confirmed = Math.min(...this.#known);
    if (!SEATS.includes(id)) this.#stepTo(run, confirmed);
    else if (present < Math.min(lastTick, confirmed + ROLLBACK_TICKS)) {
      this.#buttons[id][++this.#known[id]] = buttons;
      this.#stepTo(run, present + 1);
    }
  }

  /** Gives the first tick for which the buttons are not those that were guessed. */
  #learn(peer: number, { known, firstTick, buttons, confirmedTick, hash }: Progress): number {
    const acknowledged = Math.max(this.#acknowledged.get(peer) ?? 0, known[this.#options.id] ?? 0);
    this.#acknowledged.set(peer, acknowledged);
    this.#theirHashes.push({ peer, tick: confirmedTick, hash });
    let firstWrong = Infinity;
    for (const [offset, held] of buttons.entries()) {
      const tick = firstTick + offset;
      if (tick !== this.#known[peer] + 1) continue;
      if (held !== this.#buttons[peer][tick]) firstWrong = Math.min(firstWrong, tick);
      this.#buttons[peer][tick] = held;
      this.#known[peer] = tick;
    }
    return firstWrong;
  }

  #stepTo(run: Run<State>, lastTick: number): void {
    while (run.tick < lastTick) {
      const tick = run.tick + 1;
      for (const seat of SEATS) {
        // The guess is that a player goes on holding the same buttons.
        const held = run.state.ships[seat].buttons;
        if (tick > this.#known[seat]) this.#buttons[seat][tick] = held;
        const buttons = this.#buttons[seat][tick];
        if (buttons !== held) run.input({ type: 'command', data: { seat, buttons } });
      }
      run.step();
      this.#hashes[tick] = run.hash();
    }
  }

  #compareHashes(): void {
    const { confirmedTick } = this;
    this.desync ??= this.#theirHashes.find(
      ({ tick, hash }) => tick <= confirmedTick && hash !== (this.#hashes[tick] ?? hash),
    );
    this.#theirHashes = this.#theirHashes.filter(({ tick }) => tick > confirmedTick);
  }

  /** A snapshot is of the present tick, so the host steps back to one that holds no guess. */
  async #sendSnapshot(run: Run<State>, to: number): Promise<void> {
    const present = run.tick;
    if (!run.done) await run.rollback(this.confirmedTick);
    this.#options.send(to, { type: 'snapshot', bytes: [...run.snapshot()] });
    this.#stepTo(run, present);
  }

  #sendProgress(peer: number): void {
    const { id, send } = this.#options;
    const { confirmedTick } = this;
    const firstTick = (this.#acknowledged.get(peer) ?? 0) + 1;
    const buttons = this.#buttons[id]?.slice(firstTick, firstTick + MAX_BUTTONS_PER_PACKET) ?? [];
    const [known, hash] = [[...this.#known], this.#hashes[confirmedTick]];
    send(peer, { type: 'progress', known, firstTick, buttons, confirmedTick, hash });
  }
}
