import type { Engine } from '../browsers/engines.ts';
import { type Bundle, bundleGame } from '../bundle.ts';
import type { Target } from '../target.ts';
import { Pool } from './pool.ts';
import type { Limits } from './protocol.ts';

export type Plan = { target: Target; engines: readonly Engine[]; jobs?: number; limits: Limits };

/** Makes the pools of one game. It is bundled once, so every process of every engine runs one build. */
export class Pools {
  private readonly plan: Plan;
  private bundled: Promise<Bundle> | undefined;

  constructor(plan: Plan) {
    this.plan = plan;
  }

  /** A page has none. */
  readonly bundle = async (): Promise<Bundle | undefined> => {
    const { kind, path } = this.plan.target;
    if (kind === 'module') this.bundled ??= bundleGame(path);
    return this.bundled;
  };

  create(engine: Engine): Pool {
    return new Pool({ ...this.plan, engine, bundle: this.bundle });
  }
}
