import { messageOf } from '../format/errors.ts';
import { show } from '../format/text.ts';
import type { Saves } from '../sources/saves.ts';

type Write = { tick: number; area: keyof Saves; name: string; value: string | Uint8Array | null };

/** Holds back what provisional ticks write, and lets the game read it meanwhile. */
export class ProvisionalSaves {
  readonly saves: Saves;
  readonly #real: Saves;
  #writes: Write[] = [];

  constructor(real: Saves, tickNow: () => number) {
    const held = (area: Write['area'], name: string): Write | undefined =>
      this.#writes.findLast((write) => write.area === area && write.name === name);
    const hold = (area: Write['area'], name: string, value: Write['value']): unknown =>
      this.#writes.push({ tick: tickNow(), area, name, value });
    this.#real = real;
    this.saves = {
      storage: {
        get: (key) =>
          (held('storage', key) ?? { value: real.storage.get(key) }).value as string | null,
        set: (key, value) => hold('storage', key, value),
        remove: (key) => hold('storage', key, null),
        keys: () => {
          const written = this.#writes
            .filter(({ area }) => area === 'storage')
            .map(({ name }) => name);
          return [...new Set([...real.storage.keys(), ...written])].filter(
            (key) => held('storage', key)?.value !== null,
          );
        },
      },
      files: {
        read: (name) => held('files', name)?.value ?? real.files.read(name),
        write: (name, data) => hold('files', name, data),
        exists: (name) => held('files', name) !== undefined || real.files.exists(name),
      },
    };
  }

  /** The game has gone on since, so it cannot be told of a failure. */
  commit(tick: number, warn: (message: string) => void): void {
    const { storage, files } = this.#real;
    while (this.#writes[0]?.tick <= tick) {
      const [{ area, name, value }] = this.#writes.splice(0, 1);
      try {
        if (area === 'files') files.write(name, value as Uint8Array);
        else if (value === null) storage.remove(name);
        else storage.set(name, value as string);
      } catch (error) {
        warn(`${show(name)} could not be saved: ${messageOf(error)}`);
      }
    }
  }

  dropAfter(tick: number): void {
    this.#writes = this.#writes.filter((write) => write.tick <= tick);
  }
}
