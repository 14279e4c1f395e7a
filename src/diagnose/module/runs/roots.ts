import type { Simulation } from '../../../run/simulation.ts';
import { Scope } from '../heap/hidden.ts';

/** The root whose value tells how far each generator has come. */
export const GENERATORS = 'ctx.random';
export const LOCAL = 'ctx.local';
/** The root that holds the globals that the game has replaced, by their names. */
export const REPLACED = 'replaced';

type Root = { get(): unknown; set?(value: unknown): void };

// Saved generators and voices stand in the heap as text, so that they compare as one value.
const saved = new Map<string, unknown>();

function asText(text: string, value: unknown): string {
  saved.set(text, value);
  return text;
}

/** Everything that a run's next tick can depend on, as if it were the variables of one scope. */
export function rootsOf(simulation: Simulation, module: Scope | undefined, globals: object): Scope {
  const { generators, voices } = simulation;
  const field = (name: 'state' | 'params' | 'local' | 'globals'): Root => ({
    get: () => simulation[name],
    set: (value) => Reflect.set(simulation, name, value),
  });
  const roots: Record<string, Root> = {
    state: field('state'),
    'ctx.params': field('params'),
    [LOCAL]: field('local'),
    module: { get: () => module },
    globalThis: { get: () => globals },
    globals: field('globals'),
    [REPLACED]: { get: () => simulation.replaced.values },
    assets: { get: () => simulation.instance.assets },
    [GENERATORS]: {
      get: () => asText(generators.digest().join(), generators.save()),
      set: (text) => generators.restore(saved.get(text as string) as never),
    },
    'ctx.audio': {
      get: () => asText(JSON.stringify(voices.save()), voices.save()),
      set: (text) => voices.restore(saved.get(text as string) as never, simulation.tick),
    },
  };
  const all = Object.values(roots);
  return new Scope({ names: Object.keys(roots), offsets: [] }, (index, sets, to) =>
    sets ? all[index].set?.(to) : all[index].get(),
  );
}
