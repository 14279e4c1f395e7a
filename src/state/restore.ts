import { setOwn } from '../format/values.ts';
import type { InPlaceCopy, ObjectLayout, StateCopy } from './copier.ts';
import { Kind, type StateType, VIEWS } from './kinds.ts';
import type { Property } from './properties.ts';
import type { Fields } from './shapes.ts';
import { Tag, type Tape, unpackTape } from './tape.ts';

/** Exchanges what a copy holds by reference, such as a function, a prototype or `ctx`. */
export type Relink = <Kept>(kept: Kept) => Kept;

/** One object's cells: its named fields, then its contents up to `end`. */
export type Node = { layout: ObjectLayout; fields: number; contents: number; end: number };

/** A key, a value, a getter and a setter. */
const PROPERTY_CELLS = 4;

/**
 * Builds a new state from a copy, or puts the old one back.
 * A copy can be restored any number of times.
 */
export function restoreState(
  copy: StateCopy | InPlaceCopy,
  relink: Relink = (kept) => kept,
): unknown {
  return new Restorer(copy, relink).restore();
}

/** Where each object's cells lie. */
export function nodesOf(tape: Tape, kept: readonly unknown[]): Node[] {
  const nodes: Node[] = [];
  for (let cell = 1; cell < tape.length; cell++) {
    if (tape.tagAt(cell) !== Tag.head) continue;
    if (nodes.length > 0) nodes[nodes.length - 1].end = cell;
    const layout = kept[tape.words[2 * cell]] as ObjectLayout;
    const fields = cell + 1;
    const contents =
      fields + (layout.shape?.keys.length ?? PROPERTY_CELLS * (layout.properties?.length ?? 0));
    nodes.push({ layout, fields, contents, end: tape.length });
    cell = contents - 1;
  }
  return nodes;
}

class Restorer {
  private readonly tape: Tape;
  private readonly kept: readonly unknown[];
  private readonly relink: Relink;
  private readonly nodes: Node[];
  private readonly originals: readonly object[] | undefined;
  private readonly objects: unknown[] = [];
  private sawUnbuilt = false;

  constructor(copy: StateCopy | InPlaceCopy, relink: Relink) {
    this.tape = 'tape' in copy ? copy.tape : unpackTape(copy.packed, copy.cells);
    this.originals = 'tape' in copy ? copy.objects : undefined;
    this.kept = copy.kept;
    this.relink = relink;
    this.nodes = nodesOf(this.tape, this.kept);
  }

  restore(): unknown {
    const { nodes, objects, originals } = this;
    for (let id = 0; id < nodes.length; id++) {
      objects.push(
        originals && this.reset(originals[id], nodes[id]) ? originals[id] : this.make(nodes[id]),
      );
    }
    // Views, proxies and custom values cannot be made empty and filled later.
    if (objects.includes(undefined)) this.fillInnermostFirst();
    else for (let id = 0; id < nodes.length; id++) this.fill(id);
    return this.valueAt(0);
  }

  valueAt(cell: number): unknown {
    const payload = this.tape.words[2 * cell];
    switch (this.tape.tagAt(cell)) {
      case Tag.object:
        this.sawUnbuilt ||= this.objects[payload] === undefined;
        return this.objects[payload];
      case Tag.kept:
        return this.relink(this.kept[payload]);
      case Tag.boolean:
        return payload === 1;
      case Tag.null:
        return null;
      case Tag.undefined:
        return undefined;
      case Tag.nan:
        return Number.NaN;
      default: {
        // Engines store `| 0` as an integer; a double would slow every field that it went into.
        const value = this.tape.cells[cell];
        return Object.is(value | 0, value) ? value | 0 : value;
      }
    }
  }

  /** Readies an object to be filled again. False if it cannot be, as when it has been frozen. */
  private reset(
    object: object,
    { layout: { family, shape, properties }, contents }: Node,
  ): boolean {
    if (family.kind === Kind.proxy) return true;
    if (
      properties ||
      !Object.isExtensible(object) ||
      Object.getPrototypeOf(object) !== family.prototype
    )
      return false;
    if (shape && !shape.fits(object)) {
      // So that the keys come back in their order.
      if (!Object.keys(object).every((key) => Reflect.deleteProperty(object, key))) return false;
      for (const key of shape.keys) setOwn(object as Fields, key, 0);
    }
    switch (family.kind) {
      case Kind.array:
        (object as unknown[]).length = 0;
        return true;
      case Kind.date:
        (object as Date).setTime(this.valueAt(contents) as number);
        return true;
      case Kind.buffer: {
        const saved = new Uint8Array(this.valueAt(contents) as ArrayBuffer);
        const fits = (object as ArrayBuffer).byteLength === saved.length;
        if (fits) new Uint8Array(object as ArrayBuffer).set(saved);
        return fits;
      }
      case Kind.view:
        return (object as Uint8Array).byteLength === this.valueAt(contents + 2);
      default:
        return family.kind === Kind.object || family.kind === Kind.map || family.kind === Kind.set;
    }
  }

  private make({ layout: { family, shape }, contents }: Node): unknown {
    const prototype = this.relink(family.prototype);
    const adopt = (object: object): object => Object.setPrototypeOf(object, prototype);
    switch (family.kind) {
      case Kind.object:
        return shape?.make(prototype) ?? Object.create(prototype);
      case Kind.error:
        return adopt(new Error());
      case Kind.array:
        return prototype === Array.prototype ? [] : adopt([]);
      case Kind.map:
        return adopt(new Map());
      case Kind.set:
        return adopt(new Set());
      case Kind.date:
        return adopt(new Date(this.valueAt(contents) as number));
      case Kind.regExp: {
        const [source, flags] = [this.valueAt(contents), this.valueAt(contents + 1)] as string[];
        const lastIndex = this.valueAt(contents + 2);
        return adopt(Object.assign(new RegExp(source, flags), { lastIndex }));
      }
      case Kind.buffer:
        return (this.valueAt(contents) as ArrayBuffer).slice(0);
      case Kind.opaque:
        return this.valueAt(contents);
      default:
        return undefined;
    }
  }

  /** Filling an object again does no harm. */
  private fill(id: number): void {
    const { layout, fields, contents, end } = this.nodes[id];
    const { family, shape, properties } = layout;
    if (family.kind === Kind.view) this.objects[id] ??= this.makeView(this.nodes[id]);
    const object = this.objects[id];

    shape?.write(object as Fields, this.tape.cells, fields, this);
    if (properties) this.defineAll(object as object, properties, fields);
    const first = contents + 1;
    if (family.kind === Kind.array) {
      const items = object as unknown[];
      for (let cell = first; cell < end; cell++) {
        if (this.tape.tagAt(cell) !== Tag.hole) items[cell - first] = this.valueAt(cell);
      }
      items.length = end - first;
    } else if (family.kind === Kind.map) {
      Map.prototype.clear.call(object);
      for (let cell = first; cell < end; cell += 2) {
        Map.prototype.set.call(object, this.valueAt(cell), this.valueAt(cell + 1));
      }
    } else if (family.kind === Kind.set) {
      Set.prototype.clear.call(object);
      for (let cell = first; cell < end; cell++) Set.prototype.add.call(object, this.valueAt(cell));
    } else if (family.kind === Kind.proxy) {
      this.objects[id] ??= new Proxy(
        this.valueAt(contents) as object,
        this.valueAt(first) as object,
      );
    } else if (family.custom) {
      const type: StateType = this.relink(family.custom.type);
      this.objects[id] ??= type.restore(this.valueAt(contents));
    }
  }

  private defineAll(object: object, properties: readonly Property[], first: number): void {
    for (const [index, { descriptor }] of properties.entries()) {
      const partAt = (offset: number): never =>
        this.valueAt(first + PROPERTY_CELLS * index + offset) as never;
      const parts =
        'value' in descriptor ? { value: partAt(1) } : { get: partAt(2), set: partAt(3) };
      // It stays configurable, since a cycle may need it set once more.
      Object.defineProperty(object, partAt(0), { ...descriptor, ...parts, configurable: true });
    }
  }

  private makeView({ layout: { family }, contents }: Node): object {
    const View = VIEWS[family.view] as Uint8ArrayConstructor;
    const view = new View(
      this.valueAt(contents) as ArrayBuffer,
      this.valueAt(contents + 1) as number,
      (this.valueAt(contents + 2) as number) / (View.BYTES_PER_ELEMENT ?? 1),
    );
    return Object.setPrototypeOf(view, this.relink(family.prototype));
  }

  /** A type's `restore` must get its saved data whole. Only a cycle leaves a gap to fill after. */
  private fillInnermostFirst(): void {
    const { tape, nodes } = this;
    const seen = new Uint8Array(nodes.length);
    const gapped: number[] = [];
    const stack = [{ id: 0, cell: nodes[0].fields }];
    seen[0] = 1;
    while (stack.length > 0) {
      const top = stack[stack.length - 1];
      if (top.cell === nodes[top.id].end) {
        stack.pop();
        this.sawUnbuilt = false;
        this.fill(top.id);
        if (this.sawUnbuilt) gapped.push(top.id);
        continue;
      }
      const cell = top.cell++;
      const id = tape.words[2 * cell];
      if (tape.tagAt(cell) !== Tag.object || seen[id]) continue;
      seen[id] = 1;
      stack.push({ id, cell: nodes[id].fields });
    }
    for (const id of gapped) this.fill(id);
  }
}
