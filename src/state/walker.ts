import { RetickError } from '../format/errors.ts';
import { printable, show } from '../format/text.ts';
import { childrenOf } from './children.ts';
import { type Family, familyOf, Kind, type StateType, type StateTypes, VIEWS } from './kinds.ts';
import { type CellSink, type Fields, type Shape, shapeOf } from './shapes.ts';
import { Tag, Tape } from './tape.ts';

/** What the walker remembers of one object from walk to walk. */
export class VisitedObject {
  readonly object: object;
  walk = -1;
  id = 0;
  /** The object that was met after this one last time, which nearly always saves a Map look-up. */
  next: VisitedObject | undefined = undefined;
  parentId = -1;
  family: Family | undefined = undefined;
  shape: Shape | undefined = undefined;

  constructor(object: object) {
    this.object = object;
  }
}

/**
 * Lays a state out on a tape, breadth first, so that depth costs no stack. Objects are numbered as
 * they are met, which keeps cycles and shared references. Hashing and copying differ in the leaves.
 */
export abstract class Walker implements CellSink {
  protected readonly tape = new Tape();
  /** The objects of the last walk, by number. */
  protected readonly met: VisitedObject[] = [];
  private readonly types: StateTypes;
  private readonly families = new Map<object | null, Family>();
  private readonly start = new VisitedObject({});
  private readonly byObject = new Map<object, VisitedObject>();
  /** Objects that lost their place in `met` during this walk. Some have left the state. */
  private readonly displaced: VisitedObject[] = [];
  private lastShape = shapeOf([]);
  private walks = 0;
  private count = 0;
  private current = -1;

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

  /** Has the next walk check each array as if it were new, since it may have gained names. */
  doubtArrays(): void {
    for (const visited of this.met)
      if (visited.family?.kind === Kind.array) visited.family = undefined;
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
    const family = visited.family ?? this.admit(visited);
    const shape = family.named ? this.shapeNow(visited) : undefined;
    const head = this.tape.length;
    this.addHead(visited, family, shape);
    if (shape) {
      const first = this.tape.extend(shape.keys.length);
      shape.read(visited.object as Fields, this.tape.cells, first, this);
      if (family.kind === Kind.object && first === head + 1) this.addAlike(family, shape, head);
    }
    if (family.kind === Kind.array) this.addItems(visited.object as unknown[]);
    else if (family.kind !== Kind.object) this.addContents(visited.object, family);
  }

  /** A short cut for a list of entities: those that are like the last one share its head cell. */
  private addAlike(family: Family, shape: Shape, head: number): void {
    const { tape, met } = this;
    const size = 1 + shape.keys.length;
    const low = tape.words[2 * head];
    const high = tape.words[2 * head + 1];
    while (this.current + 1 < this.count) {
      const visited = met[this.current + 1];
      if (visited.shape !== shape || visited.family !== family || !shape.fits(visited.object))
        return;
      this.current++;
      const first = tape.extend(size);
      tape.setWords(first, low, high);
      shape.read(visited.object as Fields, tape.cells, first + 1, this);
    }
  }

  private shapeNow(visited: VisitedObject): Shape {
    if (visited.shape?.fits(visited.object)) return visited.shape;
    if (!this.lastShape.fits(visited.object)) this.lastShape = shapeOf(Object.keys(visited.object));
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
    } else this.addBinary(object, family);
  }

  /** Checks an object when it is first met. Doing so on every tick would cost more than the hash. */
  private admit(visited: VisitedObject): Family {
    const { object } = visited;
    const prototype = Object.getPrototypeOf(object);
    const family = this.families.get(prototype) ?? familyOf(object, this.types);
    if (this.families.size > 4096) this.families.clear();
    this.families.set(prototype, family);
    if (family.kind === Kind.refused) throw this.refusal(visited, family.refusal);
    if (family.kind === Kind.object && hasSymbolKey(object)) {
      throw this.refusal(visited, 'an object with a symbol as a key. To fix it, use a string key');
    }
    const name = hidesNames(family) ? namedKeyOf(object as unknown[]) : undefined;
    if (name !== undefined) {
      const remedy = 'To fix it, keep those in an object or a Map';
      throw this.refusal(visited, `an array with named properties (${show(name, 40)}). ${remedy}`);
    }
    visited.family = family;
    return family;
  }

  private refusal(visited: VisitedObject, what: string): RetickError {
    const chain = [visited];
    for (let at = visited; at.parentId >= 0; at = this.met[at.parentId]) {
      chain.push(this.met[at.parentId]);
    }
    let path = 'state';
    for (let i = chain.length - 1; i > 0; i--) {
      const { object, family } = chain[i];
      const children = family?.custom ? [] : [...childrenOf(object, path)];
      const found = children.find(([, child]) => child === chain[i - 1].object);
      path = found ? found[0] : `${path}.(saved)`;
    }
    return new RetickError('state', `${printable(path, 400)} is ${what}.`, { path });
  }
}

function hasSymbolKey(object: object): boolean {
  const isVisible = (key: symbol): boolean =>
    Object.prototype.propertyIsEnumerable.call(object, key);
  return Object.getOwnPropertySymbols(object).some(isVisible);
}

/** Of typed arrays only subclasses are searched, as that costs far more than hashing them. */
function hidesNames({ kind, named, view, prototype }: Family): boolean {
  return kind === Kind.view ? prototype !== VIEWS[view].prototype : kind === Kind.array && !named;
}

function namedKeyOf(array: unknown[]): string | undefined {
  if (Object.values(array).length === array.length) return undefined;
  return Object.keys(array).find((key) => !/^\d+$/.test(key));
}
