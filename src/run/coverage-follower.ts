import type { Entry } from '../format/entries.ts';
import { show } from '../format/text.ts';
import { codeName, namesDiffer, sourceOf } from '../state/code.ts';
import type { Code } from '../state/state-hasher.ts';
import { coverageIn } from './coverage.ts';
import type { Simulation } from './simulation.ts';
import type { FullCheck } from './state-check.ts';

const MAX_WARNINGS = 20;

/** A replay's half of a `FullCheck`: it takes in what the file says, and no more. */
export class CoverageFollower {
  /** What a reader of the verdict should know. */
  readonly warnings = new Set<string>();
  /** Set if the recorder saw what this build cannot, so that its hashes cannot be made here. */
  seesLess = false;
  /** Set if a restored snapshot would lose something that no hash sees. */
  blocksSnapshots = false;

  /** After a tick has run. Returns why it differs from the recording, if this shows that. */
  follow(simulation: Simulation, check: FullCheck, entries: readonly Entry[]): string | undefined {
    const { tick, game, instance } = simulation;
    const coverage = coverageIn(entries) ?? (tick === 0 ? {} : undefined);
    if (!coverage) return undefined;
    const { options, privates, code = [], constants, plain, unseen = [] } = coverage;
    for (const { message, blocksSnapshots } of unseen) {
      this.warn(message);
      this.blocksSnapshots ||= blocksSnapshots === true;
    }
    if (privates && !instance.build.lowered) {
      this.#goWithout('#private fields, which only the retick command and retick/vite can read');
    }
    if (options?.checksum && !game.checksum)
      this.#goWithout("the game's `checksum`, which it no longer has");
    const ignored = options?.ignore.filter((path) => !game.ignore?.includes(path)) ?? [];
    if (ignored.length > 0)
      this.warn(`It was recorded with ${show(ignored)} left out of its checks.`);

    if (coverage.restart) check.forgetNumbers();
    check.widen(coverage);
    const differs = plain !== undefined && plain !== check.plainHash();
    if (this.seesLess) {
      return differs
        ? 'The state differs from the recording, at this tick or since the last check.'
        : undefined;
    }
    if (tick > 0 && code.length === 0 && !constants) return undefined;
    check.walk();
    const met = check.number(coverage);
    if (tick === 0) check.fixSetupCode();
    return code.map(([, name], index) => this.#compare(name, met[index], simulation)).find(Boolean);
  }

  warn(message: string): void {
    if (this.warnings.size < MAX_WARNINGS) this.warnings.add(message);
  }

  #goWithout(what: string): void {
    this.seesLess = true;
    this.warn(
      `Its checks take in ${what}. So only the rest of the state is checked, and only now and then.`,
    );
  }

  /**
   * Two classes that are each met for the first time get the same number, so their names must tell.
   */
  #compare(
    recorded: string,
    code: Code | undefined,
    { game, instance }: Simulation,
  ): string | undefined {
    const present = code === undefined ? '' : codeName(code);
    if (!namesDiffer(recorded, present)) return undefined;
    const swap = `The state holds ${show(present)} where the recording has ${show(recorded)}`;
    const source = instance.build.source?.() ?? sourceOf(game.setup) + sourceOf(game.update);
    const declared = source.matchAll(
      /\b(?:class|function\*?|const|let|var|new)\s+_*([\w$]+?)(?:\$?\d+)?\b/g,
    );
    for (const [, name] of declared) if (name === recorded) return `${swap}.`;
    this.warn(`${swap}. Unless that was renamed, the play has changed.`);
    return undefined;
  }
}
