import type { Change, Verdict } from '../../run/verdict.ts';
import { type VerifyOptions, verifyWith } from '../../run/verify.ts';
import type { Engine } from '../browsers/engines.ts';
import type { Bundle } from '../build/bundle.ts';
import { loaderFor } from '../build/load-bundle.ts';
import type { Target } from '../games/open-game.ts';

/** Verifies recordings of one game on one engine, one at a time, each on a fresh instance. */
export interface Verifier {
  /**
   * `onChanged` is called and awaited before the first tick, if the build differs. `onTick` gets
   * the last tick that ran, at least once a second while the replay moves: silence means a hang.
   */
  verify(
    bytes: Uint8Array,
    options: VerifyOptions,
    onChanged?: (changed: Change[]) => unknown,
    onTick?: (tick: number) => void,
  ): Promise<Verdict>;
  /** May be called while `verify` is under way, even if the game hangs. */
  close(): Promise<void>;
}

/** Each half is imported when needed, so that a process that only replays starts quickly. */
export async function openVerifier(
  target: Target,
  engine: Engine,
  bundled?: Bundle,
): Promise<Verifier> {
  if (target.kind === 'page') {
    return (await import('../games/page/verifier.ts')).openPageVerifier(target, engine);
  }
  const bundle = bundled ?? (await (await import('../build/bundle.ts')).bundleGame(target.path));
  if (engine !== 'node') {
    return (await import('../games/module/browser-replay.ts')).openBrowserVerifier(bundle, engine);
  }
  const loader = loaderFor(bundle);
  return {
    verify: (bytes, options, onChanged, onTick) =>
      verifyWith(
        loader,
        bytes,
        options,
        ({ changed }) => changed.length > 0 && onChanged?.(changed),
        onTick,
      ),
    close: async () => {},
  };
}
