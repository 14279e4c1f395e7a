// The browser's half of verifier.ts. It is bundled for the page, so it imports nothing of Node's.
import { jsonReady } from '../../../format/json.ts';
import { decodeValue, encodeValue } from '../../../format/values.ts';
import * as library from '../../../index.ts';
import { type BundledGame, bundledLoader, requireNothing } from '../../../run/bundled.ts';
import type { Build, SourceLocation } from '../../../run/game.ts';
import type { Verdict } from '../../../run/verdict.ts';
import { type VerifyOptions, verifyWith } from '../../../run/verify.ts';

export type Job = Pick<Build, 'files' | 'lowered'> & { options: VerifyOptions; entryName: string };
/** What the host needs to find an error's place, since it has the source map. */
export type Thrown = { stack: string; place: SourceLocation | undefined };
export type Report = { verdict: Verdict; thrown: Thrown | undefined };

const PROGRESS_MS = 200;

export async function verifyJob(game: BundledGame): Promise<void> {
  const { options, entryName, files, lowered } = decodeValue(await get('job')) as Job;
  let thrown: Thrown | undefined;
  const locate = (error: unknown): SourceLocation => {
    const { stack, place } = (error ?? {}) as Partial<Thrown>;
    thrown = { stack: String(stack), place };
    return { file: '', line: 0 };
  };
  const url = new URL(`/${encodeURIComponent(entryName)}`, location.href).href;
  const loader = bundledLoader(
    game,
    { library, require: requireNothing, url },
    { files, lowered, locate },
  );
  let reportedAt = performance.now();
  const verdict = await verifyWith(
    loader,
    await get('recording'),
    options,
    ({ changed }) => {
      if (changed.length > 0) enginePool('changed', changed);
    },
    (tick) => {
      if (performance.now() - reportedAt < PROGRESS_MS) return;
      enginePool('tick', tick);
      reportedAt = performance.now();
    },
  );
  if ('result' in verdict) verdict.result = asData(verdict.result);
  enginePool('report', { verdict, thrown } satisfies Report);
}

async function get(name: string): Promise<Uint8Array> {
  return new Uint8Array(await (await fetch(`/.retick/${name}`)).arrayBuffer());
}

/** Synchronous, since a replay gives the event loop no turn. */
function enginePool(name: string, value: unknown): void {
  const request = new XMLHttpRequest();
  request.open('POST', `/.retick/${name}`, false);
  request.send(encodeValue(value).slice());
}

/** Instances become plain objects. With functions or cycles, it crosses as `--json` prints it. */
function asData(result: unknown): unknown {
  try {
    const data = structuredClone(result);
    encodeValue({ verdict: { data } });
    return data;
  } catch {
    return jsonReady(result);
  }
}
