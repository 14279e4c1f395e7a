import type { OtherEngine } from '../../diagnose/module/comparisons.ts';
import type { Recording } from '../../diagnose/recording.ts';
import { splitEntry } from '../../format/entries.ts';
import { FileWriter } from '../../format/file-writer.ts';
import { stateInTokens } from '../../run/evidence.ts';
import type { Verdict } from '../../run/verdict.ts';
import type { VerifyOptions } from '../../run/verify.ts';
import { EMPTY_DIGEST } from '../../state/digest.ts';
import type { Token } from '../../state/flat-tree.ts';
import type { BrowserEngine } from '../browsers/engines.ts';
import type { Bundle } from '../build/bundle.ts';
import { build } from '../files/require.ts';
import { openVerifier } from '../verify/verifier.ts';

/** Replays in a browser, which is started only when it is asked something. */
export function otherEngine(bundle: Bundle, name: BrowserEngine, local: unknown): OtherEngine {
  const verify = async (
    game: Bundle,
    bytes: Uint8Array,
    options: VerifyOptions,
  ): Promise<Verdict> => {
    const verifier = await openVerifier({ path: game.entry, kind: 'module' }, name, game);
    const verdict = await verifier
      .verify(bytes, { ...options, local })
      .finally(() => verifier.close());
    if (verdict.status === 'error') throw new Error(verdict.message);
    return verdict;
  };
  return {
    name,
    async divergesAt({ bytes }) {
      const { status, tick } = await verify(bundle, bytes, {});
      return status === 'diverged' ? tick : undefined;
    },
    async stateAt(recording, tick) {
      const game = await showingItsState(bundle);
      const { result } = await verify(game, cutAfter(recording, tick), { checks: 'none' });
      return result === undefined ? undefined : stateInTokens(result as Token[]).state;
    },
  };
}

/** The same game, but its `result` is a picture of its state. */
async function showingItsState(bundle: Bundle): Promise<Bundle> {
  const contents = `
    import { flatten } from '../../state/flat-tree.js';
    import { toStateTree } from '../../state/tree.js';
    export const wrap = (load) => async (environment) => {
      const loaded = await load(environment);
      const game = loaded.default ?? loaded;
      return Object.create(game, { result: { value: (state) => flatten(toStateTree([state], game.types)) } });
    };`;
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: import.meta.dirname },
    bundle: true,
    write: false,
    minify: true,
    globalName: 'wrapper',
  });
  const wrap = `(() => {${outputFiles[0].text.trim()};return wrapper.wrap})()`;
  return { ...bundle, code: `${wrap}(${bundle.code}\n)` };
}

/** A file that ends with this tick, so that a replay without checks stops there. */
function cutAfter({ header, reader }: Recording, lastTick: number): Uint8Array {
  const writer = new FileWriter(header);
  for (const { tick, entries } of reader.records()) {
    if (tick > lastTick) break;
    writer.addTick(entries.map(splitEntry), EMPTY_DIGEST);
  }
  return writer.bytes(undefined);
}
