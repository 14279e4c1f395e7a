import { defined } from '../format/assert.ts';
import type { Digest } from '../format/entries.ts';
import type { ConstantParts } from './constant-parts.ts';
import { combine, digestText, digestToHex } from './digest.ts';
import { bytesIn, Hasher } from './hasher.ts';
import { withoutProxies } from './hidden-links.ts';
import { type Family, Kind, opaqueFamily, type StateTypes, VIEWS } from './kinds.ts';
import { digestBytes, Floats } from './lanes.ts';
import { keysByHolder, type PathPattern, withoutItems } from './path-patterns.ts';
import {
  hasGetter,
  hasHiddenKeys,
  isList,
  type Property,
  privateFieldsOf,
  propertiesOf,
} from './properties.ts';
import { type Shape, shapeOf } from './shapes.ts';
import { Tag } from './tape.ts';
import type { VisitedObject } from './visits.ts';

/** A class, by its prototype, a function or a symbol. */
export type Code = object | symbol;

/** What a run's hash takes in. It grows as the recorder meets new things, and the file says when. */
export type Coverage = {
  /** Objects of these shapes are searched for hidden keys on every tick. */
  readonly shapes: ReadonlySet<string>;
  readonly readsPrivates: boolean;
  /** The code that the state held after `setup`, each with its number. */
  readonly setupCode: ReadonlyMap<Code, number>;
};

export const NO_COVERAGE: Coverage = {
  shapes: new Set(),
  readsPrivates: false,
  setupCode: new Map(),
};
/** Stands in `shapes` for all of them. */
export const EVERY_SHAPE = '*';

const CLASS_MIX = 0x9e3779b1;
/** Up to this many floats, as in a vector or a matrix, are quicker to hash as cells. */
const FEW_FLOATS = 64;

/**
 * Hashes all of a state that can be seen, and runs none of its getters or proxy traps. Code counts
 * by the order in which it is met, since a minifier changes names and sources.
 */
export class StateHasher extends Hasher {
  /** The code that the last walk met and `setup` did not, with the number of what first held it. */
  readonly laterCode = new Map<Code, { number: number; holderId: number }>();
  /** The objects that the last walk met for the first time. */
  readonly newcomers: VisitedObject[] = [];
  /** Getters that the last walk met, with the number of their object. */
  readonly getters = new Map<object, number>();
  /** What it has come across, whether or not its coverage has it yet. */
  readonly found = { shapes: new Set<string>(), privates: false, families: 0, objects: 0 };
  private covered = NO_COVERAGE;
  private readonly ignore: readonly PathPattern[];
  private readonly constants: ConstantParts | undefined;
  private ignored = new Map<object, Set<unknown>>();
  /** For each family, whether the objects of a shape, or of a length, are searched on every walk. */
  private searches = new Map<Family, Map<Shape | number, boolean>>();
  private lastSearch: { family?: Family; kind?: Shape | number; searches: boolean } = {
    searches: false,
  };
  private readonly constantFamily = opaqueFamily(null);
  private readonly floatViews: ArrayBufferView[] = [];
  /** The views of other types that the last walk met, each with the cell of its digest. */
  private readonly otherViews: { view: ArrayBufferView; cell: number }[] = [];

  constructor(types: StateTypes, ignore: readonly PathPattern[] = [], constants?: ConstantParts) {
    super(types);
    this.ignore = ignore;
    this.constants = constants;
  }

  get coverage(): Coverage {
    return this.covered;
  }

  set coverage(coverage: Coverage) {
    if (coverage === this.covered) return;
    this.covered = coverage;
    this.searches = new Map();
    this.lastSearch = { searches: false };
    for (const visited of this.met) visited.plainShape = undefined;
  }

  /** A thorough walk searches every object, whatever its shape. */
  override hash(state: unknown, thorough = false): Digest {
    this.thorough = thorough;
    this.newcomers.length = 0;
    if (this.laterCode.size > 0) this.laterCode.clear();
    if (this.getters.size > 0) this.getters.clear();
    if (this.constants?.update(state)) for (const visited of this.met) visited.declassify();
    if (thorough) this.forgetChangedFamilies();
    if (this.ignore.length > 0) this.findIgnored(state);
    this.walk(state);
    if (this.otherViews.length > 0 || this.floatViews.length > 0) this.rehashViewsOfFloats();
    return digestBytes(
      new Uint8Array(this.tape.cells.buffer, 0, 8 * this.tape.length),
      Floats.none,
    );
  }

  override putLeaf(value: unknown, cell: number): void {
    const isCode = typeof value === 'function' || typeof value === 'symbol';
    if (!isCode) super.putLeaf(value, cell);
    else if (typeof value === 'function')
      this.tape.setTag(cell, Tag.function, this.numberOf(value));
    else {
      const description = digestText(value.description ?? '');
      this.tape.setDigest(cell, combine(description, [this.numberOf(value), 0]));
    }
  }

  protected override classify(visited: VisitedObject): Family {
    this.found.objects++;
    this.newcomers.push(visited);
    if (this.constants?.digestOf(visited.object)) return this.constantFamily;
    visited.source = withoutProxies(visited.object);
    return super.classify(visited);
  }

  protected override newFamily(object: object): Family {
    const family = super.newFamily(object);
    this.found.families++;
    this.found.privates ||= family.privateReaders.length > 0;
    return family;
  }

  protected override isUnusual(object: object, family: Family, shape: Shape | undefined): boolean {
    const keys = shape?.keys ?? [];
    return hasHiddenKeys(object, family, keys.length) || hasGetter(object, keys);
  }

  protected override isPlain(visited: VisitedObject, isAlike: boolean): boolean {
    return (
      super.isPlain(visited, isAlike) &&
      !(this.ignored.size > 0 && this.ignored.has(visited.source))
    );
  }

  protected override addHead(
    visited: VisitedObject,
    family: Family,
    shape: Shape | undefined,
  ): void {
    const { tape } = this;
    super.addHead(visited, family, shape);
    if (family.isClass && family.prototype) {
      const { walks } = this.visits;
      if (family.numbered?.walk !== walks) {
        family.numbered = { walk: walks, number: this.numberOf(family.prototype) };
      }
      tape.words[2 * tape.length - 2] += Math.imul(family.numbered.number, CLASS_MIX);
    } else if (family === this.constantFamily) {
      const digest = defined(this.constants?.digestOf(visited.object), 'a constant has a digest');
      tape.setDigest(tape.extend(1), digest);
    }
  }

  protected override addFields(
    visited: VisitedObject,
    family: Family,
    shape: Shape | undefined,
  ): object {
    const { source } = visited;
    if (!this.thorough && shape && visited.plainShape === shape) {
      return super.addFields(visited, family, shape);
    }
    const kind = shape ?? (isList(family) ? 32 - Math.clz32((source as unknown[]).length) : 0);
    const alwaysSearches = this.searchesEach(source, family, kind);
    const isUnusual =
      family.kind === Kind.error ||
      ((alwaysSearches || this.thorough) && this.isUnusual(source, family, shape));
    const ignored = this.ignored.size > 0 ? this.ignored.get(source) : undefined;
    const hasPrivates = this.covered.readsPrivates && family.privateReaders.length > 0;
    if (!(alwaysSearches || isUnusual || ignored || hasPrivates || family.inheritsData)) {
      return super.addFields(visited, family, shape);
    }

    visited.plainShape = undefined;
    if (isUnusual && !alwaysSearches) this.found.shapes.add(nameOfKind(kind));
    const counts = (key: unknown): boolean => !ignored?.has(key);
    const hidden: [unknown, unknown][] = [];
    if (isUnusual) {
      const properties = propertiesOf(source, family).filter(({ key }) => counts(key));
      const isVisible = ({ key, descriptor }: Property): boolean =>
        Boolean(shape && descriptor.enumerable && typeof key === 'string');
      const visible = properties.filter(isVisible);
      this.addHead(visited, family, shape && shapeOf(visible.map(({ key }) => String(key))));
      for (const { descriptor } of visible) this.addProperty(descriptor);
      for (const each of properties) if (!isVisible(each)) hidden.push([each.key, each.descriptor]);
    } else {
      const counted = shape && (ignored ? shapeOf(shape.keys.filter(counts)) : shape);
      this.addHead(visited, family, counted);
      if (counted) this.readShape(source, counted);
    }
    // A minifier may rename these, so only their order counts.
    for (const [name, value] of hasPrivates ? privateFieldsOf(source, family) : []) {
      if (counts(name)) hidden.push([null, { value }]);
    }
    if (family.inheritsData) hidden.push([undefined, { value: family.prototype }]);
    if (hidden.length > 0) this.tape.setTag(this.tape.extend(1), Tag.hidden, hidden.length);
    for (const [key, descriptor] of hidden) {
      this.add(key);
      this.addProperty(descriptor as PropertyDescriptor);
    }
    return ignored ? withoutItems(source, family, ignored) : source;
  }

  protected override addBinary(object: object, family: Family): void {
    if (family.kind === Kind.opaque) return;
    const floats = floatsIn(family);
    const view = object as Float64Array;
    const isOfFloats = floats === Floats.single || floats === Floats.double;
    if (isOfFloats) this.floatViews.push(view);
    if (isOfFloats && view.length <= FEW_FLOATS) {
      super.addBinary(view, family);
      return;
    }
    this.add(family.view);
    const cell = this.tape.extend(1);
    this.tape.setDigest(cell, digestBytes(bytesIn(object), floats));
    if (floats === Floats.none) this.otherViews.push({ view, cell });
  }

  private addProperty({ get, set, value }: PropertyDescriptor): void {
    if (get) this.getters.set(get, this.current);
    if (get || set) this.tape.setTag(this.tape.extend(1), Tag.getter, 0);
    else this.add(value);
  }

  private numberOf(code: Code): number {
    const { setupCode } = this.covered;
    const known = setupCode.get(code) ?? this.laterCode.get(code)?.number;
    if (known !== undefined) return known;
    const number = setupCode.size + this.laterCode.size + 1;
    this.laterCode.set(code, { number, holderId: this.current });
    return number;
  }

  /** The first object of each shape is searched. Getters cannot wait for the coverage to grow. */
  private searchesEach(object: object, family: Family, kind: Shape | number): boolean {
    const last = this.lastSearch;
    if (last.family === family && last.kind === kind) return last.searches;
    const known = this.searches.get(family) ?? new Map<Shape | number, boolean>();
    let searches = known.get(kind);
    if (searches === undefined) {
      const { shapes } = this.covered;
      const shape = typeof kind === 'number' ? undefined : kind;
      const name = nameOfKind(kind);
      if (this.isUnusual(object, family, shape) && family.kind !== Kind.error)
        this.found.shapes.add(name);
      searches =
        shapes.has(name) || shapes.has(EVERY_SHAPE) || hasGetter(object, shape?.keys ?? []);
      // A dictionary has another shape every time that it changes.
      if (known.size > 4096) known.clear();
      if (this.searches.size > 4096) this.searches.clear();
      this.searches.set(family, known.set(kind, searches));
    }
    Object.assign(last, { family, kind, searches });
    return searches;
  }

  private forgetChangedFamilies(): void {
    for (const visited of this.met) {
      const { family, source } = visited;
      if (family === this.constantFamily || family?.prototype === Object.getPrototypeOf(source))
        continue;
      visited.declassify();
    }
  }

  private findIgnored(state: unknown): void {
    this.ignored = keysByHolder(state, this.ignore);
    for (const holder of this.ignored.keys()) {
      const visited = this.visitedAs(holder);
      if (visited) visited.plainShape = undefined;
    }
  }

  /** Engines give a NaN either sign. That shows in the bytes of a buffer that holds floats. */
  private rehashViewsOfFloats(): void {
    const { floatViews, otherViews } = this;
    if (floatViews.length > 0 && otherViews.length > 0) {
      const floatBuffers = new Set(floatViews.map(({ buffer }) => buffer));
      for (const { view, cell } of otherViews.filter(({ view }) => floatBuffers.has(view.buffer))) {
        this.tape.setDigest(cell, digestBytes(bytesIn(view), Floats.unknown));
      }
    }
    floatViews.length = 0;
    otherViews.length = 0;
  }
}

function floatsIn({ kind, view }: Family): Floats {
  if (kind === Kind.buffer) return Floats.unknown;
  if (VIEWS[view] === Float32Array) return Floats.single;
  return VIEWS[view] === Float64Array ? Floats.double : Floats.none;
}

/** A shape by its keys, and lists by the number of binary digits in their length. */
function nameOfKind(kind: Shape | number): string {
  return typeof kind === 'number' ? String(kind) : digestToHex(kind.digest);
}
