import { RetickError } from '../format/errors.ts';
import { show } from '../format/text.ts';
import { type Ambient, natively } from '../sources/ambient.ts';
import type { GameAudio, Voices } from '../sources/audio.ts';
import { type Clock, localTime } from '../sources/clock.ts';
import type { Input } from '../sources/input.ts';
import { createRandom, type Generators, type Guard } from '../sources/random.ts';
import { createFiles, createStorage, type KnownSaves } from '../sources/storage.ts';
import type { Tasks } from '../sources/tasks.ts';
import type { Context } from './game.ts';
import type { World } from './world.ts';

/** What a context is a window on. */
export interface Sources {
  readonly tick: number;
  readonly params: unknown;
  readonly local: unknown;
  readonly inputs: readonly Input[];
  readonly world: World;
  readonly ambient: Ambient;
  readonly generators: Generators;
  readonly voices: Voices;
  readonly tasks: Tasks;
  readonly knownSaves: KnownSaves;
}

/** Open while `setup` or `update` runs. */
export class Gate implements Guard {
  open = false;

  refuse(member: string): never {
    throw new RetickError(
      'usage',
      `ctx.${member} was used outside setup() and update(), where a replay would not repeat it. ` +
        'In draw(), in sync() and in a task, use the ordinary globals, such as Math.random().',
    );
  }

  pass<Value>(member: string, value: Value): Value {
    return this.open ? value : this.refuse(member);
  }
}

export function createContext(run: Sources, gate: Gate): Context {
  const label = (member: string, name: string): string => {
    if (typeof gate.pass(member, name) === 'string') return name;
    throw new RetickError('usage', `ctx.${member}() takes a string first, not ${show(name, 60)}.`);
  };
  const claim = <Answer>(kind: string, name: string, ask: () => Answer): Answer =>
    run.world.journal.claim(kind, label(kind, name), () => {
      // A replay skips `ask`, so nothing that it does may reach the run.
      gate.open = false;
      try {
        return natively(ask);
      } finally {
        gate.open = true;
      }
    });
  const random = createRandom(run.generators, gate);
  const storage = createStorage(claim, () => run.world.saves().storage, run.knownSaves);
  const files = createFiles(claim, () => run.world.saves().files, run.knownSaves);
  const clock: Clock = {
    now: () => gate.pass('clock', run).ambient.now(),
    local: (time = clock.now()) => localTime(time, gate.pass('clock', run).ambient.offsetAt),
  };
  const audio: GameAudio = {
    play: (name, options) => gate.pass('audio', run).voices.play(name, options),
    isPlaying: (which) => gate.pass('audio', run).voices.isPlaying(which),
    stop: (...which) => gate.pass('audio', run).voices.stop(...which),
  };

  return {
    get tick() {
      return gate.pass('tick', run).tick;
    },
    get params() {
      return gate.pass('params', run).params;
    },
    get local() {
      return gate.pass('local', run).local;
    },
    get inputs() {
      return gate.pass('inputs', run).inputs;
    },
    get random() {
      return gate.pass('random', random);
    },
    get clock() {
      return gate.pass('clock', clock);
    },
    get storage() {
      return gate.pass('storage', storage);
    },
    get files() {
      return gate.pass('files', files);
    },
    get audio() {
      return gate.pass('audio', audio);
    },
    sync: (name, read) => claim('sync', name, read),
    task(name, body) {
      if (typeof body !== 'function') {
        throw new RetickError(
          'usage',
          'ctx.task() takes a function, so that a replay can skip it.',
        );
      }
      claim('task', name, () => undefined);
      run.tasks.add(name, body);
    },
    assert: (name, value) => run.world.journal.note('assert', label('assert', name), value),
    marker: (name) => run.world.journal.note('marker', label('marker', name), undefined),
  };
}
