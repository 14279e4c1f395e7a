import { childrenOf } from './children.ts';
import { type Family, familyOf, Kind, type StateType, type StateTypes } from './kinds.ts';
import { type CellSink, type Fields, type Shape, shapeOf } from './shapes.ts';
import { Tag, Tape } from './tape.ts';
import { type VisitedObject, Visits } from './visits.ts';

/**
 * Lays a state out on a tape, breadth first, so that depth costs no stack. Objects are numbered as
 * they are met, which keeps cycles and shared references. Hashing and copying differ in the leaves.
 */
export abstract class Walker implements CellSink {
  protected readonly tape = new Tape();
  protected readonly visits = new Visits();
  /** The objects of the last walk, by number. */
  readonly met = this.visits.met;
  protected readonly types: StateTypes;
  /** Set for a walk that looks at every object for getters and hidden keys. */
  protected thorough = false;
  /** The number of the object that is being read. */
  protected current = -1;
  private readonly families = new Map<object | null, Family>();
  private lastFamily: Family | undefined;
  private lastShape = shapeOf([]);

  constructor(types: StateTypes) {
    this.types = types;
  }

  /** A string, BigInt, symbol or function. */
  abstract putLeaf(value: unknown, cell: number): void;
  protected abstract addHead(
    visited: VisitedObject,
    family: Family,
    shape: Shape | undefined,
  ): void;
  /** The contents of an ArrayBuffer, a view or an opaque object. */
  protected abstract addBinary(object: object, family: Family): void;
  protected abstract contentsOf(object: object, type: StateType): unknown;

  /** Whether its shape leaves out some of an object's state, or would run its getters. */
  protected isUnusual(_object: object, _family: Family, _shape: Shape | undefined): boolean {
    return false;
  }

  /**
   * Whether an object needs no closer look than `addFields` here gives it. If it `isAlike`, the one
   * before it is of the same family, and plain.
   */
  protected abstract isPlain(visited: VisitedObject, isAlike: boolean): boolean;

  /** Adds an object's head and named fields, and gives what holds its items. */
  protected addFields(visited: VisitedObject, family: Family, shape: Shape | undefined): object {
    visited.plainShape = shape;
    this.addHead(visited, family, shape);
    if (shape) this.readShape(visited.source, shape);
    return visited.source;
  }

  protected readShape(object: object, shape: Shape): void {
    const first = this.tape.extend(shape.keys.length);
    shape.read(object as Fields, this.tape.cells, first, this);
  }

  /** Checks an object when it is first met. Doing so on every tick would cost more than the hash. */
  protected classify({ source }: VisitedObject): Family {
    const prototype = Object.getPrototypeOf(source);
    if (this.lastFamily && prototype === this.lastFamily.prototype) return this.lastFamily;
    let family = this.families.get(prototype);
    if (!family) {
      family = this.newFamily(source);
      if (this.families.size > 4096) this.families.clear();
      this.families.set(prototype, family);
    }
    this.lastFamily = family;
    return family;
  }

  protected newFamily(object: object): Family {
    return familyOf(object, this.types);
  }

  /** What is remembered of an object, if the last walk met it. */
  visitedAs(object: object): VisitedObject | undefined {
    return this.visits.of(object);
  }

  /** Where in the state the last walk met it, such as `state.units[3]`. */
  pathOf(visited: VisitedObject): string {
    const chain = [visited];
    for (let at = visited; at.parentId >= 0; at = this.met[at.parentId]) {
      chain.push(this.met[at.parentId]);
    }
    let path = 'state';
    for (let i = chain.length - 1; i > 0; i--)
      path = pathInside(chain[i], path, chain[i - 1].object);
    return path;
  }

  protected walk(root: unknown): void {
    const { visits, met } = this;
    visits.beginWalk();
    this.current = -1;
    this.tape.length = 0;
    this.add(root);
    while (this.current + 1 < visits.count) {
      const visited = met[++this.current];
      this.addObject(visited);
      if (visited.family && visited.plainShape)
        this.addPlainObjects(visited.family, visited.plainShape);
    }
    visits.endWalk();
  }

  put(value: unknown, cell: number): void {
    const { tape } = this;
    if (typeof value === 'object') {
      if (value === null) tape.setTag(cell, Tag.null, 0);
      else tape.setTag(cell, Tag.object, this.visits.idOf(value, this.current));
    } else if (typeof value === 'number') {
      if (Number.isNaN(value)) tape.setTag(cell, Tag.nan, 0);
      else tape.cells[cell] = value;
    } else if (typeof value === 'boolean') tape.setTag(cell, Tag.boolean, value ? 1 : 0);
    else if (value === undefined) tape.setTag(cell, Tag.undefined, 0);
    else this.putLeaf(value, cell);
  }

  protected add(value: unknown): void {
    this.put(value, this.tape.extend(1));
  }

  private addObject(visited: VisitedObject): void {
    visited.family ??= this.classify(visited);
    const { family } = visited;
    const shape = family.named ? this.shapeNow(visited) : undefined;
    const contents = this.addFields(visited, family, shape);
    if (family.kind !== Kind.object) this.addContents(contents, family);
  }

  /** A short cut for most of a state: goes on for as long as the objects are plain. */
  private addPlainObjects(lastFamily: Family, lastShape: Shape): void {
    const { visits, met, thorough, tape } = this;
    let lastHead = -1;
    while (this.current + 1 < visits.count) {
      const visited = met[this.current + 1];
      visited.family ??= this.classify(visited);
      const { source, family, plainShape } = visited;
      const shape = plainShape ?? lastShape;
      const isAlike = shape === lastShape && family === lastFamily;
      if (!(isAlike && plainShape) && !this.isPlain(visited, isAlike)) return;
      if (!shape.fits(source) || (thorough && this.isUnusual(source, family, shape))) return;
      this.current++;
      if (!plainShape) visited.plainShape = visited.shape = shape;
      const head = tape.length;
      // Only an ordinary object's head is sure to be one cell.
      if (isAlike && lastHead >= 0 && family.kind === Kind.object) tape.repeat(lastHead);
      else this.addHead(visited, family, shape);
      this.readShape(source, shape);
      if (family.kind !== Kind.object) this.addContents(source, family);
      lastHead = head;
      lastFamily = family;
      lastShape = shape;
    }
  }

  private shapeNow(visited: VisitedObject): Shape {
    const { source } = visited;
    if (visited.shape?.fits(source)) return visited.shape;
    if (!this.lastShape.fits(source)) this.lastShape = shapeOf(Object.keys(source));
    visited.shape = this.lastShape;
    return visited.shape;
  }

  private addItems(items: unknown[]): void {
    const { length } = items;
    const first = this.tape.extend(length + 1) + 1;
    const { cells } = this.tape;
    cells[first - 1] = length;
    for (let i = 0; i < length; i++) {
      const item = items[i];
      if (typeof item === 'number' && !Number.isNaN(item)) cells[first + i] = item;
      else if (item !== undefined || i in items) this.put(item, first + i);
      else this.tape.setTag(first + i, Tag.hole, 0);
    }
  }

  private addContents(object: object, family: Family): void {
    if (family.kind === Kind.array) this.addItems(object as unknown[]);
    else if (family.custom) this.add(this.contentsOf(object, family.custom.type));
    else if (family.kind === Kind.map) {
      const map = object as Map<unknown, unknown>;
      this.add(map.size);
      for (const entry of Map.prototype.entries.call(map)) {
        this.add(entry[0]);
        this.add(entry[1]);
      }
    } else if (family.kind === Kind.set) {
      this.add((object as Set<unknown>).size);
      for (const value of Set.prototype.values.call(object)) this.add(value);
    } else if (family.kind === Kind.date) this.add((object as Date).getTime());
    else if (family.kind === Kind.regExp) {
      const { source, flags, lastIndex } = object as RegExp;
      for (const part of [source, flags, lastIndex]) this.add(part);
    } else if (family.kind !== Kind.error) this.addBinary(object, family);
  }
}

/** The path of a value that lies directly in `holder`. */
export function pathInside(
  { source, family }: VisitedObject,
  path: string,
  value: unknown,
): string {
  if (!family || family.custom) return `${path}.(saved)`;
  for (const [inner, child] of childrenOf(source, family, path)) if (child === value) return inner;
  return path;
}
