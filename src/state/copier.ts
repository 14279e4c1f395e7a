import { RetickError } from '../format/errors.ts';
import { printable } from '../format/text.ts';
import type { ConstantParts } from './constant-parts.ts';
import { proxyParts } from './hidden-links.ts';
import { type Family, Kind, opaqueFamily, type StateType, type StateTypes } from './kinds.ts';
import { hasGetter, hasHiddenKeys, type Property, propertiesOf } from './properties.ts';
import type { Shape } from './shapes.ts';
import { packTape, Tag, type Tape } from './tape.ts';
import type { VisitedObject } from './visits.ts';
import { Walker } from './walker.ts';

/** A state, flat and packed. Nothing that the game does later changes it. */
export type StateCopy = {
  packed: Uint8Array;
  cells: number;
  /** Strings, functions, layouts and copied buffers, which the cells point at. */
  kept: readonly unknown[];
  /** About how many bytes it holds on to. */
  size: number;
};

/** A larger and quicker copy, which is restored into the very objects that it was taken of. */
export type InPlaceCopy = Pick<StateCopy, 'kept' | 'size'> & {
  tape: Tape;
  objects: readonly object[];
};

/** What is needed to make an object again, before its values go in. */
export type ObjectLayout = {
  family: Family;
  shape: Shape | undefined;
  /** In place of `shape`, for one object with getters or hidden keys. Their values are in cells. */
  properties?: Property[];
};

/** Copies states for snapshots; `restoreState` is its mirror. */
export class Copier extends Walker {
  private readonly layouts = new WeakMap<object, WeakMap<Family, ObjectLayout>>();
  private lastLayout: ObjectLayout | undefined;
  private lastLayoutIndex = -1;
  private kept: unknown[] = [];
  private readonly keptIndexes = new Map<unknown, number>();
  private keptSize = 0;
  private readonly byReference = opaqueFamily(null);
  private readonly proxyFamily = opaqueFamily(null, Kind.proxy);
  private readonly constants: ConstantParts | undefined;
  private readonly withGetters = new WeakMap<Shape, boolean>();

  constructor(types: StateTypes, constants?: ConstantParts) {
    super(types);
    this.constants = constants;
  }

  /** Throws for a state that cannot be made again. */
  copy(state: unknown): StateCopy {
    this.layOut(state, true);
    const packed = packTape(this.tape);
    const size = packed.length + this.keptSize + 8 * this.kept.length;
    return { packed, cells: this.tape.length, kept: this.kept, size };
  }

  /**
   * Unless it is `thorough`, it looks for hidden keys only on objects that are new or
   * have another shape.
   */
  copyInPlace(state: unknown, thorough: boolean): InPlaceCopy {
    this.layOut(state, thorough);
    const tape = this.tape.copy();
    const size = 8 * (tape.length + this.kept.length + this.met.length) + this.keptSize;
    return { tape, kept: this.kept, objects: this.met.map(({ object }) => object), size };
  }

  private layOut(state: unknown, thorough: boolean): void {
    this.thorough = thorough;
    this.kept = [];
    this.keptIndexes.clear();
    this.keptSize = 0;
    this.lastLayout = undefined;
    this.walk(state);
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

  protected override classify(visited: VisitedObject): Family {
    const { object } = visited;
    if (this.constants?.digestOf(object)) return this.byReference;
    if (proxyParts.has(object)) return this.proxyFamily;
    const family = super.classify(visited);
    if (family.privateReaders.length > 0 || family.unseen === 'private') {
      const path = this.pathOf(visited);
      const problem = `${printable(path, 400)} has #private fields, which a snapshot cannot set`;
      throw new RetickError('state', `${problem}. Give its class a \`types\` entry.`, { path });
    }
    // So that a comparison with an enum's member holds after a restore too.
    return this.isKeptByReference(visited, family) ? this.byReference : family;
  }

  protected isKeptByReference({ object }: VisitedObject, family: Family): boolean {
    return isFrozenLeaf(object, family);
  }

  /** Hidden keys are looked for in every object, since a restore must lose none. */
  protected override isUnusual(object: object, family: Family, shape: Shape | undefined): boolean {
    if (hasHiddenKeys(object, family, shape?.keys.length)) return true;
    if (!shape || this.withGetters.get(shape) === false) return false;
    const found = hasGetter(object, shape.keys);
    if (!this.withGetters.has(shape)) this.withGetters.set(shape, found);
    return found;
  }

  /** What is new, or unlike its neighbours, is searched for hidden keys. */
  protected isPlain(): boolean {
    return false;
  }

  protected override addFields(
    visited: VisitedObject,
    family: Family,
    shape: Shape | undefined,
  ): object {
    const { source } = visited;
    if (!this.isUnusual(source, family, shape)) return super.addFields(visited, family, shape);
    const properties = propertiesOf(source, family);
    visited.plainShape = undefined;
    const layout: ObjectLayout = { family, shape: undefined, properties };
    this.tape.setTag(this.tape.extend(1), Tag.head, this.keep(layout));
    this.keptSize += 64 * properties.length;
    for (const { key, descriptor } of properties) {
      for (const part of [key, descriptor.value, descriptor.get, descriptor.set]) this.add(part);
      // The copy must not keep the live state alive.
      if ('value' in descriptor) descriptor.value = undefined;
    }
    return source;
  }

  protected addHead(_visited: VisitedObject, family: Family, shape: Shape | undefined): void {
    let layout = this.lastLayout;
    if (layout?.family !== family || layout.shape !== shape) {
      layout = this.layoutFor(family, shape);
      this.lastLayout = layout;
      this.lastLayoutIndex = this.keep(layout);
    }
    this.tape.setTag(this.tape.extend(1), Tag.head, this.lastLayoutIndex);
  }

  protected addBinary(object: object, family: Family): void {
    const proxy = family.kind === Kind.proxy && proxyParts.get(object);
    if (proxy) {
      this.add(proxy.target);
      this.putLeaf(proxy.handler, this.tape.extend(1));
      return;
    }
    if (family.kind === Kind.view && ArrayBuffer.isView(object)) {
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

  private layoutFor(family: Family, shape: Shape | undefined): ObjectLayout {
    const byFamily = this.layouts.get(shape ?? family) ?? new WeakMap<Family, ObjectLayout>();
    let layout = byFamily.get(family);
    if (!layout) {
      layout = { family, shape };
      this.layouts.set(shape ?? family, byFamily.set(family, layout));
    }
    return layout;
  }
}

/** It can never change, so a copy and the original would be alike for ever. */
export function isFrozenLeaf(object: object, family: Family): boolean {
  if (family.kind !== Kind.object || family.unseen || !Object.isFrozen(object)) return false;
  return propertiesOf(object, family).every(
    ({ descriptor: { value, get } }) => !get && (typeof value !== 'object' || value === null),
  );
}
