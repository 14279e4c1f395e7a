import { defined } from '../format/assert.ts';
import { RetickError } from '../format/errors.ts';
import { show } from '../format/text.ts';
import { EMPTY_DIGEST } from '../state/digest.ts';
import { portableCopy } from '../state/portable-copier.ts';
import { readPortableCopy } from '../state/portable-reader.ts';
import { hashOptionsOf } from './coverage.ts';
import { type Game, identityOf } from './game.ts';
import type { Simulation } from './simulation.ts';
import { encodeSnapshot, type PortableSnapshot, readingSnapshot } from './snapshot-file.ts';
import { WHY_NOT_PORTABLE } from './why-not-portable.ts';

// Takes a run's state to another process, and puts it in place there.

/**
 * Throws for a state that cannot travel.
 * With `isLive` that includes a task, whose body would be needed.
 */
export function portableSnapshot(simulation: Simulation, isLive = true): Uint8Array<ArrayBuffer> {
  const { game, start, state, params, globals, tick } = simulation;
  const tasks = simulation.tasks.save().map(({ label }) => label);
  const [replaced] = Object.keys(simulation.replaced.values);
  const obstacle =
    Reflect.get(game, WHY_NOT_PORTABLE) ??
    (replaced && `The game has replaced ${replaced}, which a snapshot cannot take elsewhere.`) ??
    (isLive &&
      tasks.length > 0 &&
      `The task ${show(tasks[0])} is under way, and cannot go on elsewhere. Wait for its outcome.`);
  if (obstacle) throw new RetickError('state', obstacle);
  const check = simulation.fullCheck?.state;
  const shared = { types: game.types ?? {}, setupConstants: check?.setupConstants ?? [] };
  return encodeSnapshot({
    ...identityOf(game),
    seed: start.seed,
    startTime: start.startTime,
    params: start.params,
    tick,
    copy: simulation.hashing(() =>
      portableCopy({ state, 'ctx.params': params, globals }, shared, check?.constantParts),
    ),
    // A file of format version 1 has another hash, which nothing that starts here could be held to.
    hash: check ? simulation.hash('peerHash') : EMPTY_DIGEST,
    coverage: {
      options: check?.options ?? hashOptionsOf(game),
      shapes: [...(check?.shapes ?? [])],
    },
    generators: simulation.generators.save(),
    voices: simulation.voices.save(),
    tasks,
  });
}

export function checkSnapshotOf(
  game: Game,
  { name, ticksPerSecond, voices }: PortableSnapshot,
): void {
  const own = identityOf(game);
  const whyNot = Reflect.get(game, WHY_NOT_PORTABLE);
  if (whyNot) throw new RetickError('state', whyNot);
  const unknown = voices.playing.find((voice) => !Object.hasOwn(game.sounds ?? {}, voice.name));
  const difference =
    (name !== own.name && `of ${show(name, 80)}, but the game is ${show(own.name, 80)}`) ||
    (ticksPerSecond !== own.ticksPerSecond &&
      `at ${ticksPerSecond} ticks a second, but the game runs at ${own.ticksPerSecond}`) ||
    (unknown && `with the sound ${show(unknown.name, 80)}, which the game lacks`);
  if (difference)
    throw new RetickError('wrong-game', `This is a snapshot ${difference}.`, {
      recorded: name,
      present: own.name,
    });
}

/**
 * For a run that has just had its `setup`, which tells what the game's code and
 * constants are called.
 */
export function loadSnapshot(simulation: Simulation, snapshot: PortableSnapshot): void {
  const { tick, generators, voices, coverage } = snapshot;
  const check = defined(simulation.fullCheck, 'a file of format version 1 has no snapshot');
  check.widen({ options: coverage.options });
  simulation.hashing(() => check.walk());
  check.fixSetupCode();
  check.widen({ shapes: coverage.shapes });
  const shared = { types: simulation.game.types ?? {}, setupConstants: check.state.setupConstants };
  const lost = (): Promise<never> =>
    Promise.reject(new Error('The task began before the snapshot.'));
  const tasks = snapshot.tasks.map((label) => ({ label, body: lost }));
  const { replaced, knownSaves } = simulation;
  readingSnapshot(() => {
    const copy = readPortableCopy(snapshot.copy, shared);
    simulation.restore({
      tick,
      copy,
      check: undefined,
      replaced: replaced.values,
      generators,
      voices,
      tasks,
      knownSaves,
      size: 0,
    });
  });
}
