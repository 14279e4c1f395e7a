import { childrenOf } from './children.ts';
import { type Family, familyOf, Kind, type StateType, type StateTypes } from './kinds.ts';
import { type CellSink, type Fields, type Shape, shapeOf } from './shapes.ts';
import { Tag, Tape } from './tape.ts';

/** What the walker remembers of one object from walk to walk. */
export class VisitedObject {
  readonly object: object;
  /** What is read for it: the object itself, or what is behind it if it is a proxy. */
  source: object;
  walk = -1;
  id = 0;
  /** The object that was met after this one last time, which nearly always saves a Map look-up. */
  next: VisitedObject | undefined = undefined;
  parentId = -1;
  family: Family | undefined = undefined;
  shape: Shape | undefined = undefined;
  /** Its shape, for as long as that says all that there is to read of it. */
  plainShape: Shape | undefined = undefined;
  /** Whether the recorder has asked itself if this is one of an enum's members. */
  isConsidered = false;

  constructor(object: object) {
    this.object = object;
    this.source = object;
  }
}

/**
 * Lays a state out on a tape, breadth first, so that depth costs no stack. Objects are numbered as
 * they are met, which keeps cycles and shared references. Hashing and copying differ in the leaves.
 */
export abstract class Walker implements CellSink {
  protected readonly tape = new Tape();
  /** The objects of the last walk, by number. */
  readonly met: VisitedObject[] = [];
  protected readonly types: StateTypes;
  /** Set for a walk that looks at every object for getters and hidden keys. */
  protected thorough = false;
  /** The number of the object that is being read. */
  protected current = -1;
  private readonly families = new Map<object | null, Family>();
  private readonly start = new VisitedObject({});
  private readonly byObject = new Map<object, VisitedObject>();
  /** Objects that lost their place in `met` during this walk. Some have left the state. */
  private readonly displaced: VisitedObject[] = [];
  private lastShape = shapeOf([]);
  protected walks = 0;
  private count = 0;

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

  /** Adds an object's head and named fields, and gives what holds its items. */
  protected addFields(visited: VisitedObject, family: Family, shape: Shape | undefined): object {
    const head = this.tape.length;
    visited.plainShape = shape;
    this.addHead(visited, family, shape);
    if (!shape) return visited.source;
    const first = this.readShape(visited.source, shape);
    if (family.kind === Kind.object && first === head + 1) this.addAlike(family, shape, head);
    return visited.source;
  }

  protected readShape(object: object, shape: Shape): number {
    const first = this.tape.extend(shape.keys.length);
    shape.read(object as Fields, this.tape.cells, first, this);
    return first;
  }

  /** Checks an object when it is first met. Doing so on every tick would cost more than the hash. */
  protected classify({ source }: VisitedObject): Family {
    const prototype = Object.getPrototypeOf(source);
    const family = this.families.get(prototype) ?? this.newFamily(source);
    if (this.families.size > 4096) this.families.clear();
    this.families.set(prototype, family);
    return family;
  }

  protected newFamily(object: object): Family {
    return familyOf(object, this.types);
  }

  /** What is remembered of an object, if the last walk met it. */
  visitedAs(object: object): VisitedObject | undefined {
    return this.byObject.get(object);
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
    this.walks++;
    this.count = 0;
    this.current = -1;
    this.tape.length = 0;
    this.add(root);
    while (this.current + 1 < this.count) this.addObject(this.met[++this.current]);
    this.forgetTheRest();
  }

  /** At once, since a game may replace a large buffer on every tick. */
  private forgetTheRest(): void {
    const { met, displaced } = this;
    for (let id = this.count; id < met.length; id++) displaced.push(met[id]);
    met.length = this.count;
    for (const visited of displaced)
      if (visited.walk !== this.walks) this.byObject.delete(visited.object);
    displaced.length = 0;
    (met.at(-1) ?? this.start).next = undefined;
  }

  put(value: unknown, cell: number): void {
    const { tape } = this;
    if (typeof value === 'object') {
      if (value === null) tape.setTag(cell, Tag.null, 0);
      else tape.setTag(cell, Tag.object, this.idOf(value));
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

  private idOf(object: object): number {
    const { met, count } = this;
    const previous = count > 0 ? met[count - 1] : this.start;
    let visited = previous.next;
    if (visited === undefined || visited.object !== object) {
      visited = this.visitOf(object);
      if (visited.walk !== this.walks) previous.next = visited;
    }
    if (visited.walk === this.walks) return visited.id;
    visited.walk = this.walks;
    visited.parentId = this.current;
    visited.id = this.count++;
    if (count === met.length) met.push(visited);
    else if (met[count] !== visited) {
      this.displaced.push(met[count]);
      met[count] = visited;
    }
    return count;
  }

  private visitOf(object: object): VisitedObject {
    let visited = this.byObject.get(object);
    if (visited === undefined) {
      visited = new VisitedObject(object);
      this.byObject.set(object, visited);
    }
    return visited;
  }

  private addObject(visited: VisitedObject): void {
    visited.family ??= this.classify(visited);
    const { family } = visited;
    const shape = family.named ? this.shapeNow(visited) : undefined;
    const contents = this.addFields(visited, family, shape);
    if (family.kind === Kind.array) this.addItems(contents as unknown[]);
    else if (family.kind !== Kind.object) this.addContents(contents, family);
  }

  /** A short cut for a list of entities: those of one shape need no second look. */
  private addAlike(family: Family, shape: Shape, head: number): void {
    const { tape, met, thorough } = this;

    const size = shape.keys.length;
    const low = tape.words[2 * head];
    const high = tape.words[2 * head + 1];
    while (this.current + 1 < this.count) {
      const visited = met[this.current + 1];
      const { source, family: own } = visited;
      if (visited.plainShape !== shape || own?.kind !== Kind.object || !shape.fits(source)) return;
      if (thorough && this.isUnusual(source, own, shape)) return;
      this.current++;
      if (own === family) tape.setWords(tape.extend(1), low, high);
      else this.addHead(visited, own, shape);
      const first = tape.extend(size);
      shape.read(source as Fields, tape.cells, first, this);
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
    if (family.custom) this.add(this.contentsOf(object, family.custom.type));
    else if (family.kind === Kind.map) {
      const map = object as Map<unknown, unknown>;
      this.add(map.size);
      Map.prototype.forEach.call(map, (value, key) => {
        this.add(key);
        this.add(value);
      });
    } else if (family.kind === Kind.set) {
      this.add((object as Set<unknown>).size);
      Set.prototype.forEach.call(object, (value) => this.add(value));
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
