import type { Family } from './kinds.ts';
import type { Shape } from './shapes.ts';

const NOTHING = {};

/** What a walker remembers of one object from walk to walk. */
export class VisitedObject {
  object: object = NOTHING;
  /** What is read for it: the object itself, or what is behind it if it is a proxy. */
  source: object = NOTHING;
  /** The first and the last walk that met it. */
  firstWalk = -1;
  walk = -1;
  id = 0;
  /** The object that was met after this one last time. */
  next: VisitedObject | undefined = undefined;
  /** The objects that it referred to last time, and that had been met before. */
  referred: VisitedObject[] | undefined = undefined;
  parentId = -1;
  family: Family | undefined = undefined;
  shape: Shape | undefined = undefined;
  /** Its shape, for as long as that says all that there is to read of it. */
  plainShape: Shape | undefined = undefined;
  /** Whether the recorder has asked itself if this is one of an enum's members. */
  isConsidered = false;

  /** Has the next walk look at it as at a new object. */
  declassify(): void {
    this.family = undefined;
    this.plainShape = undefined;
  }

  /** Lets go of its object, so that it can stand for another. */
  clear(): void {
    this.object = NOTHING;
    this.source = NOTHING;
    this.referred = undefined;
    this.shape = undefined;
    this.isConsidered = false;
    this.declassify();
  }
}

/**
 * Numbers objects in the order in which a walk meets them. A Map look-up costs as much as hashing a
 * small object, so it first tries the object that came at this place in the last walk.
 */
export class Visits {
  /** The objects of the last walk, by number. */
  readonly met: VisitedObject[] = [];
  /** How many objects this walk has met so far. */
  count = 0;
  walks = 0;
  private readonly start = new VisitedObject();
  private byObject = new Map<object, VisitedObject>();
  /** Those that this walk is the first to meet. */
  private added = new Map<object, VisitedObject>();
  /** Objects that lost their place in `met` during this walk. Some have left the state. */
  private readonly displaced: VisitedObject[] = [];
  /** Used again, or a game that makes its objects anew would keep the garbage collector busy. */
  private readonly spare: VisitedObject[] = [];
  private last = this.start;
  private referrerId = -1;
  private references = 0;

  of(object: object): VisitedObject | undefined {
    return this.byObject.get(object) ?? this.added.get(object);
  }

  beginWalk(): void {
    // A walk that threw has not ended.
    if (this.added.size + this.displaced.length > 0) this.endWalk();
    this.walks++;
    this.count = 0;
    this.last = this.start;
    this.referrerId = -1;
  }

  /** `holderId` is the number of the object that refers to it. */
  idOf(object: object, holderId: number): number {
    const expected = this.last.next;
    const isExpected = expected !== undefined && expected.object === object;
    const visited = isExpected ? expected : this.find(object, holderId);
    if (visited.walk === this.walks) return visited.id;
    if (!isExpected) this.last.next = visited;
    const { met, count } = this;
    this.last = visited;
    visited.walk = this.walks;
    visited.parentId = holderId;
    visited.id = this.count++;
    if (count === met.length) met.push(visited);
    else if (met[count] !== visited) {
      this.displaced.push(met[count]);
      met[count] = visited;
    }
    return count;
  }

  /**
   * Forgets what has left the state at once, since a game may replace a large buffer on every tick.
   */
  endWalk(): void {
    const { met, displaced, spare, added, walks } = this;
    while (met.length > this.count) displaced.push(met.pop() as VisitedObject);
    // Where most objects are new, moving the others is quicker than deleting the old ones.
    const isMostlyNew = 2 * added.size > this.count;
    if (isMostlyNew) {
      for (const visited of met)
        if (visited.firstWalk !== walks) added.set(visited.object, visited);
      this.byObject = added;
    } else for (const visited of added.values()) this.byObject.set(visited.object, visited);
    if (added.size > 0) this.added = new Map();
    spare.length = 0;
    for (const visited of displaced) {
      if (visited.walk === walks) continue;
      if (!isMostlyNew) this.byObject.delete(visited.object);
      visited.clear();
      spare.push(visited);
    }
    displaced.length = 0;
  }

  private find(object: object, holderId: number): VisitedObject {
    if (holderId !== this.referrerId) this.references = 0;
    this.referrerId = holderId;
    const holder = holderId < 0 ? this.start : this.met[holderId];
    const expected = holder.referred?.[this.references];
    const visited = expected?.object === object ? expected : this.of(object);
    if (visited === undefined) return this.add(object);
    if (visited.walk === this.walks) {
      holder.referred ??= [];
      holder.referred[this.references++] = visited;
    }
    return visited;
  }

  private add(object: object): VisitedObject {
    const visited = this.spare.pop() ?? new VisitedObject();
    visited.object = object;
    visited.source = object;
    visited.firstWalk = this.walks;
    this.added.set(object, visited);
    return visited;
  }
}
