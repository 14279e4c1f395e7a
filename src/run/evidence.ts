import { defined } from '../format/assert.ts';
import { ByteReader, ByteWriter } from '../format/bytes.ts';
import { damaged } from '../format/errors.ts';
import { readPacked, unpack, writePacked } from '../format/packing.ts';
import type { RecordingReader } from '../format/recording-reader.ts';
import type { Attachment } from '../format/recording-writer.ts';
import { readValue, writeValue } from '../format/values.ts';
import { flatten, type Token, unflatten } from '../state/flat-tree.ts';
import { isTreeNode, type StateTree, toStateTree } from '../state/tree.ts';
import type { TickObserver } from './recorder.ts';
import type { Simulation } from './simulation.ts';

const EVIDENCE_CHUNK = 128;
const MIB = 1024 * 1024;
/** For each of: the first ticks, the last ticks, and single ticks spread over those between. */
const BUDGETS = { first: 3 * MIB, last: 3 * MIB, between: MIB };
const SEGMENT_TICKS = 128;
// Small enough to deflate within a frame or two.
const SEGMENT_BYTES = 256 * 1024;
const MAX_TOKENS = 2_000_000;

/** The state after one tick, and how many numbers each generator had given by then. */
export type StoredState = { tick: number; state: StateTree; randomDraws: Record<string, number> };

/** Stores the states of the first ticks and the last, each as its changes from the one before. */
export function evidenceObserver(budgets = BUDGETS): TickObserver {
  return new EvidenceWriter(budgets);
}

/** Consecutive ticks, packed. `opening` holds only the first of them. */
type Segment = { whole: Uint8Array; opening: Uint8Array; number: number };

class EvidenceWriter implements TickObserver {
  private readonly budgets: typeof BUDGETS;
  private readonly first: Uint8Array[] = [];
  private readonly last: Segment[] = [];
  private between: Segment[] = [];
  private stride = 1;
  private sealed = 0;
  private open = new ByteWriter();
  private openingLength = 0;
  private firstTick = 0;
  private ticks = 0;
  private previous: Token[] = [];

  constructor(budgets: typeof BUDGETS) {
    this.budgets = budgets;
  }

  afterTick({ tick, state, game, generators }: Simulation): void {
    // The game's paths start at the state, which is the first of the pair.
    const ignore = game.ignore?.map(
      (path) => `[0]${path.trim().replace(/^(state\.)?(?!\[)/, '.')}`,
    );
    const pair = [state, Object.entries(generators.positions())];
    const tokens = flatten(toStateTree(pair, { types: game.types, ignore }));
    if (tokens.length > MAX_TOKENS) {
      this.seal();
      return;
    }
    if (this.ticks === 0) this.firstTick = tick;
    writeChanges(this.open, this.previous, tokens);
    this.previous = tokens;
    const { length } = this.open.view();
    if (++this.ticks === 1) this.openingLength = length;
    if (this.ticks === SEGMENT_TICKS || length > SEGMENT_BYTES + this.openingLength) this.seal();
  }

  attachments(): Attachment[] {
    const open = this.ticks > 0 ? [this.pack(this.ticks, this.open.view())] : [];
    const between = this.between.map(({ opening }) => opening);
    const all = [...this.first, ...between, ...this.last.map(({ whole }) => whole), ...open];
    return all.map((bytes) => ({ kind: EVIDENCE_CHUNK, bytes }));
  }

  private pack(ticks: number, changes: Uint8Array): Uint8Array {
    const out = new ByteWriter().varint(this.firstTick).varint(ticks);
    writePacked(out, changes, true);
    return out.view().slice();
  }

  private seal(): void {
    if (this.ticks === 0) return;
    const { budgets, first, last } = this;
    const changes = this.open.view();
    const whole = this.pack(this.ticks, changes);
    if (sizeOf(first) < budgets.first) first.push(whole);
    else {
      const opening = this.pack(1, changes.subarray(0, this.openingLength));
      last.push({ whole, opening, number: this.sealed++ });
    }
    while (last.length > 1 && sizeOf(last.map((each) => each.whole)) > budgets.last) {
      this.keepOpening(defined(last.shift(), 'more than one segment is left'));
    }
    this.open = new ByteWriter();
    this.previous = [];
    this.ticks = 0;
  }

  private keepOpening({ opening, number }: Segment): void {
    if (number % this.stride === 0) this.between.push({ whole: opening, opening, number });
    if (sizeOf(this.between.map((each) => each.opening)) <= this.budgets.between) return;
    this.stride *= 2;
    this.between = this.between.filter((each) => each.number % this.stride === 0);
  }
}

function sizeOf(pieces: readonly Uint8Array[]): number {
  return pieces.reduce((sum, { length }) => sum + length, 0);
}

/** The new length, then each token that has changed after how many have not, then a zero. */
function writeChanges(out: ByteWriter, previous: Token[], tokens: Token[]): void {
  out.varint(tokens.length);
  let last = -1;
  for (let index = 0; index < tokens.length; index++) {
    if (index < previous.length && Object.is(previous[index], tokens[index])) continue;
    writeValue(out.varint(index - last), tokens[index]);
    last = index;
  }
  out.varint(0);
}

function readChanges(input: ByteReader, tokens: Token[]): void {
  const length = input.varint();
  if (length > MAX_TOKENS) throw damaged('its evidence is too large');
  tokens.length = length;
  for (let gap = input.varint(), index = gap - 1; gap > 0; gap = input.varint(), index += gap) {
    const token = readValue(input);
    if (index >= length || Object(token) === token) throw damaged('its evidence is malformed');
    tokens[index] = token as Token;
  }
}

/** The states that a file holds. Like the rest of it, they are untrusted data. */
export class Evidence {
  private readonly reader: RecordingReader;

  constructor(reader: RecordingReader) {
    this.reader = reader;
  }

  get isEmpty(): boolean {
    return Boolean(this.reader.attachments(EVIDENCE_CHUNK).next().done);
  }

  /** Each stored tick from `tick` on, in order. */
  *from(tick: number): Generator<StoredState, void> {
    let next = tick;
    for (const bytes of this.reader.attachments(EVIDENCE_CHUNK)) {
      const segment = new ByteReader(bytes);
      const first = segment.varint();
      const end = first + segment.varint();
      if (end - first > SEGMENT_TICKS) throw damaged('its evidence is malformed');
      if (end <= next) continue;
      const input = new ByteReader(unpack(readPacked(segment)));
      const tokens: Token[] = [];
      for (let at = first; at < end; at++) {
        readChanges(input, tokens);
        if (at < next) continue;
        next = at + 1;
        yield { tick: at, ...stateInTokens(tokens) };
      }
    }
  }
}

function stateInTokens(tokens: readonly Token[]): Omit<StoredState, 'tick'> {
  const itemsOf = (value: StateTree): StateTree[] => (isTreeNode(value) ? value.items : []);
  const [state, streams] = itemsOf(unflatten(tokens));
  const randomDraws = itemsOf(streams)
    .map(itemsOf)
    .map(([name, drawn]) => [String(name), Number(drawn)]);
  return { state, randomDraws: Object.fromEntries(randomDraws) };
}
