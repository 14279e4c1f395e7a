import type { Digest } from '../format/entries.ts';
import { combine, sameDigest } from './digest.ts';
import { matchesOf, type PathPattern } from './path-patterns.ts';

/** The parts of a state that the game has declared `constant`: hashed once, and never copied. */
export class ConstantParts {
  readonly patterns: readonly PathPattern[];
  /** For every object in such a part: that part's digest, with the object's number in it. */
  private readonly digests = new WeakMap<object, Digest>();
  /** For each part: its digest when it was first met. */
  private readonly roots = new WeakMap<object, Digest>();
  private readonly hashPart: (part: object) => { digest: Digest; objects: object[] };

  constructor(patterns: readonly PathPattern[], hashPart: ConstantParts['hashPart']) {
    this.patterns = patterns;
    this.hashPart = hashPart;
  }

  digestOf(object: object): Digest | undefined {
    return this.patterns.length > 0 ? this.digests.get(object) : undefined;
  }

  /** Hashes each part that is new, and says whether there was one. */
  update(state: unknown): boolean {
    let hasNew = false;
    for (const part of this.partsOf(state).filter((each) => !this.digests.has(each))) {
      const { digest, objects } = this.hashPart(part);
      for (const [number, object] of objects.entries()) {
        if (!this.digests.has(object)) this.digests.set(object, combine(digest, [number, 0]));
      }
      this.roots.set(part, digest);
      hasNew = true;
    }
    return hasNew;
  }

  /** The number of the first pattern whose part is no longer as it was when it was hashed. */
  changed(state: unknown): number | undefined {
    const index = this.patterns.findIndex((pattern) =>
      this.partsOf(state, [pattern]).some((part) => {
        const digest = this.roots.get(part);
        return digest && !sameDigest(digest, this.hashPart(part).digest);
      }),
    );
    return index < 0 ? undefined : index;
  }

  private partsOf(state: unknown, patterns = this.patterns): object[] {
    return patterns
      .flatMap((pattern) => matchesOf(state, pattern))
      .flatMap(({ value }) => (typeof value === 'object' && value !== null ? [value] : []));
  }
}
