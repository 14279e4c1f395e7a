type Read = { read(): unknown; value: unknown };

/** What one evaluation read, which tells cheaply whether a write can matter to it. */
export class Reads {
  /** Set if it depends on something that cannot be watched, such as a closure's variables. */
  isOpaque = false;
  private readonly slots: Read[] = [];
  private readonly byHolder = new Map<unknown, Read[]>();
  private keys: Set<unknown> | undefined = new Set();

  get size(): number {
    return this.slots.length;
  }

  /** With no `key`, a write to any key may change it. */
  note<Value>(holder: unknown, key: PropertyKey | undefined, read: () => Value): Value {
    const slot = { read, value: read() };
    this.slots.push(slot);
    if (!this.byHolder.get(holder)?.push(slot)) this.byHolder.set(holder, [slot]);
    if (key === undefined) this.keys = undefined;
    this.keys?.add(key);
    return slot.value;
  }

  /** Whether a write to this key, or to an unknown one, can matter. */
  mayConcern(key: string | undefined): boolean {
    return key === undefined || this.keys?.has(key) !== false;
  }

  /** Whether anything that was read, of this holder if that is known, is no longer the same. */
  haveChanged(holder: unknown): boolean {
    let changed = false;
    for (const slot of (holder === undefined ? this.slots : this.byHolder.get(holder)) ?? []) {
      const value = slot.read();
      changed ||= !Object.is(value, slot.value);
      slot.value = value;
    }
    return changed;
  }
}
