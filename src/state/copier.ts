import { type Family, Kind, type StateType } from './kinds.ts';
import type { Shape } from './shapes.ts';
import { packTape, Tag } from './tape.ts';
import { type VisitedObject, Walker } from './walker.ts';

/** A state, flat and packed. Nothing that the game does later changes it. */
export type StateCopy = {
  packed: Uint8Array;
  cells: number;
  /** Strings, functions, layouts and copied buffers, which the cells point at. */
  kept: readonly unknown[];
  /** About how many bytes it holds on to. */
  size: number;
};

/** What is needed to make an object again, before its values go in. */
export type ObjectLayout = {
  family: Family;
  shape: Shape | undefined;
  /** Whether such objects have accessors or hidden properties, which are kept by reference. */
  unusual: boolean;
};

/** Copies states for snapshots; `restoreState` is its mirror. */
export class Copier extends Walker {
  private readonly layouts = new WeakMap<object, WeakMap<Family, ObjectLayout>>();
  private lastLayout: ObjectLayout | undefined;
  private lastLayoutIndex = -1;
  private kept: unknown[] = [];
  private readonly keptIndexes = new Map<unknown, number>();
  private keptSize = 0;

  copy(state: unknown): StateCopy {
    this.kept = [];
    this.keptIndexes.clear();
    this.keptSize = 0;
    this.lastLayout = undefined;
    this.walk(state);
    const packed = packTape(this.tape);
    const size = packed.length + this.keptSize + 8 * this.kept.length;
    return { packed, cells: this.tape.length, kept: this.kept, size };
  }

  private keep(value: unknown): number {
    let index = this.keptIndexes.get(value);
    if (index === undefined) {
      index = this.kept.push(value) - 1;
      this.keptIndexes.set(value, index);
      if (typeof value === 'string') this.keptSize += 16 + value.length;
    }
    return index;
  }

  putLeaf(value: unknown, cell: number): void {
    this.tape.setTag(cell, Tag.kept, this.keep(value));
  }

  protected addHead({ object }: VisitedObject, family: Family, shape: Shape | undefined): void {
    let layout = this.lastLayout;
    if (layout?.family !== family || layout.shape !== shape) {
      layout = this.layoutFor(object, family, shape);
      this.lastLayout = layout;
      this.lastLayoutIndex = this.keep(layout);
    }
    this.tape.setTag(this.tape.extend(1), Tag.head, this.lastLayoutIndex);
    if (layout.unusual) this.putLeaf(unusualProperties(object), this.tape.extend(1));
  }

  protected addBinary(object: object, family: Family): void {
    if (ArrayBuffer.isView(object)) {
      // The buffer is an object of its own, so that views which share it do so again.
      for (const part of [object.buffer, object.byteOffset, object.byteLength]) this.add(part);
      return;
    }
    const isBuffer = family.kind === Kind.buffer;
    if (isBuffer) this.keptSize += (object as ArrayBuffer).byteLength;
    this.putLeaf(isBuffer ? (object as ArrayBuffer).slice(0) : object, this.tape.extend(1));
  }

  protected contentsOf(object: object, type: StateType): unknown {
    return type.save(object);
  }

  private layoutFor(object: object, family: Family, shape: Shape | undefined): ObjectLayout {
    const byFamily = this.layouts.get(shape ?? family) ?? new WeakMap<Family, ObjectLayout>();
    let layout = byFamily.get(family);
    if (!layout) {
      const unusual = family.kind === Kind.object && unusualProperties(object).length > 0;
      layout = { family, shape, unusual };
      this.layouts.set(shape ?? family, byFamily.set(family, layout));
    }
    return layout;
  }
}

function unusualProperties(object: object): [string, PropertyDescriptor][] {
  return Object.entries(Object.getOwnPropertyDescriptors(object)).filter(
    ([, property]) => !property.enumerable || !('value' in property),
  );
}
