import type { Change, Verdict } from '../run/verdict.ts';
import { type VerifyOptions, verifyWith } from '../run/verify.ts';
import type { Engine } from './browsers/engines.ts';
import { openBrowserVerifier } from './browsers/verifier.ts';
import { bundleGame } from './bundle.ts';
import { loaderFor } from './evaluate.ts';
import { openPageVerifier } from './page/verifier.ts';
import type { Target } from './target.ts';

/** Verifies recordings of one game on one engine, one at a time, each on a fresh instance. */
export interface Verifier {
  /** `onChanged` is called before the first tick, if the build differs. */
  verify(
    bytes: Uint8Array,
    options: VerifyOptions,
    onChanged?: (changed: Change[]) => void,
  ): Promise<Verdict>;
  close(): Promise<void>;
}

export function defaultEngine({ kind }: Target): Engine {
  return kind === 'page' ? 'chromium' : 'node';
}

export async function openVerifier(target: Target, engine: Engine): Promise<Verifier> {
  if (target.kind === 'page') return openPageVerifier(target, engine);
  const bundle = await bundleGame(target.path);
  if (engine !== 'node') return openBrowserVerifier(bundle, engine);
  const loader = loaderFor(bundle);
  return {
    verify: (bytes, options, onChanged) =>
      verifyWith(loader, bytes, options, ({ changed }) => {
        if (changed.length > 0) onChanged?.(changed);
      }),
    close: async () => {},
  };
}
