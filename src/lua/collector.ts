import {
  COLLECTABLE,
  Global,
  Header,
  type Heap,
  isNil,
  Node,
  Phase,
  Table,
  Tag,
  USERDATA_BYTES,
  Value,
} from './heap.ts';
import type { Exports } from './wasm.ts';

export const MIN_ALLOWANCE = 1 << 20;
const MAX_INT = 0x7fffffff;
/** In a metatable's flags: "has no __mode". Lua sets it again by itself where that is true. */
const NOT_WEAK = 1 << 3;
const HAS_FINALIZER = 1 << 6;
/** A tag that no value has, that is not a nil, and that the collector does not follow. */
const PLACEHOLDER = 0x32;

/**
 * Lua's own collector is stopped, since its timing follows bytes, which any edit or draw moves.
 * Two kinds of full collection take its place. An open one is Lua's as it stands, and comes only
 * at fixed ticks or when the game asks. A hidden one comes whenever the heap has doubled, and
 * spares all that a program could miss, so that its timing does not matter.
 */
export class Collector {
  /** Goes up whenever addresses may have been freed for reuse. */
  epoch = 0;
  private underWay: 'open' | 'hidden' | undefined;
  private readonly heap: Heap;
  private readonly lua: Exports;
  private readonly global: number;

  constructor(heap: Heap, lua: Exports, global: number) {
    this.heap = heap;
    this.lua = lua;
    this.global = global;
  }

  /** `collect` runs Lua's collector, and with it the game's finalizers. */
  collectOpenly(collect: () => void): void {
    if (this.underWay) return;
    this.underWay = 'open';
    this.lua.allowance.value = MAX_INT >> 1;
    this.epoch++;
    collect();
    let tables = 0;
    this.eachTable((table) => {
      if (this.heap.phaseOf(table) !== Phase.aside) tables++;
    });
    this.lua.tables.value = tables;
    this.finish();
  }

  /** Called before and after a hidden collection. True refuses an allocation, which starts one. */
  onPressure(): boolean {
    if (this.underWay === 'open') return false;
    if (this.underWay === 'hidden') {
      this.uncover();
      this.finish();
      return false;
    }
    this.underWay = 'hidden';
    // However much is freed, the second try must come here too.
    this.lua.allowance.value = -MAX_INT;
    this.cover();
    return true;
  }

  private cover(): void {
    const { heap } = this;
    const { bytes } = heap;
    this.eachTable((table) => {
      const metatable = heap.word(table + Table.metatable);
      if (metatable !== 0) bytes[metatable + Table.flags] |= NOT_WEAK;
      // A cleared field gets its old place back when it is set again, unless its key was collected.
      const end = heap.nodesEnd(table);
      for (let node = heap.word(table + Table.nodes); node < end; node += Node.size) {
        if (isNil(bytes[node + Value.tag]) && bytes[node + Node.keyTag] & COLLECTABLE) {
          bytes[node + Value.tag] = PLACEHOLDER;
        }
      }
    });
    this.releaseBuffers();
    // Objects that await their finalizer are roots, and an emergency collection calls none.
    this.moveList(Global.finalizable, Global.doomed);
  }

  /**
   * Each long string that a library builds leaves an emptied buffer with a finalizer that has
   * nothing to do. Sparing those would scatter them all over the heap.
   */
  private releaseBuffers(): void {
    const { heap } = this;
    const ordinary = this.global + Global.objects;
    for (let link = this.global + Global.finalizable; heap.word(link) !== 0; ) {
      const object = heap.word(link);
      if (heap.typeOf(object) !== Tag.userdata || heap.word(object + USERDATA_BYTES) !== 0) {
        link = object + Header.next;
        continue;
      }
      heap.setWord(link, heap.word(object + Header.next));
      heap.setWord(object + Header.next, heap.word(ordinary));
      heap.setWord(ordinary, object);
      heap.bytes[object + Header.marks] &= ~HAS_FINALIZER;
    }
  }

  private uncover(): void {
    const { heap } = this;
    const { bytes } = heap;
    this.moveList(Global.doomed, Global.finalizable);
    this.eachTable((table) => {
      bytes[table + Table.flags] &= ~NOT_WEAK;
      const end = heap.nodesEnd(table);
      for (let node = heap.word(table + Table.nodes); node < end; node += Node.size) {
        if (bytes[node + Value.tag] === PLACEHOLDER) bytes[node + Value.tag] = Tag.empty;
      }
    });
  }

  private finish(): void {
    const { heap, global } = this;
    const live = heap.word(global + Global.bytes) + heap.word(global + Global.debt);
    this.lua.allowance.value = Math.max(MIN_ALLOWANCE, live);
    this.underWay = undefined;
    this.epoch++;
  }

  private moveList(from: number, to: number): void {
    const { heap, global } = this;
    heap.setWord(global + to, heap.word(global + from));
    heap.setWord(global + from, 0);
  }

  private eachTable(visit: (table: number) => void): void {
    this.heap.eachTable(this.global + Global.objects, visit);
    this.heap.eachTable(this.global + Global.finalizable, visit);
  }
}
