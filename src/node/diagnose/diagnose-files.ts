// Sets a diagnosis up from files on disk.
import type { Examination } from '../../diagnose/conclusion.ts';
import { diagnose } from '../../diagnose/diagnose.ts';
import { diagnoseMatch } from '../../diagnose/module/lockstep.ts';
import { Recording } from '../../diagnose/recording.ts';
import type { SourceReader } from '../../diagnose/report/chain.ts';
import { isRetickError, RetickError } from '../../format/errors.ts';
import { failedVerdict } from '../../run/verdict.ts';
import { type BrowserEngine, ENGINES, type Engine } from '../browsers/engines.ts';
import { findBrowser } from '../browsers/find.ts';
import { bundleGame } from '../build/bundle.ts';
import { readInput } from '../files/read.ts';
import { debugBuildOf, sourceReader } from '../games/module/debug-build.ts';
import type { Target } from '../games/open-game.ts';
import { otherEngine } from './engines.ts';

export type Request = {
  target: Target;
  file: string;
  otherFile?: string;
  against?: Target;
  local?: unknown;
  /** Unless given, every installed browser is a last resort. */
  engines?: readonly Engine[];
  /** In seconds, for a page. A module game is watched by `whenHung`. */
  tickTimeout: number;
  say(message: string): void;
};

export type Examined = Examination & { readSource: SourceReader };

export function browsersIn(engines: readonly Engine[]): BrowserEngine[] {
  return engines.filter((engine) => engine !== 'node');
}

export async function examine(request: Request): Promise<Examined> {
  const { target, file, otherFile, against, local, engines, tickTimeout, say } = request;
  if (against && against.kind !== target.kind) {
    throw new RetickError(
      'usage',
      '--against must name a game of the same kind: a module or a page.',
    );
  }
  const bytes = readInput(file);
  const other = otherFile === undefined ? undefined : readInput(otherFile);
  if (target.kind === 'page') {
    if (engines && browsersIn(engines).length === 0) {
      throw new RetickError('usage', 'A page game needs a browser, so --engine must name one.');
    }
    const { diagnosePage } = await import('../games/page/diagnose.ts');
    const options = { other, against, engines: engines && browsersIn(engines), tickTimeout, say };
    return { diagnosis: await diagnosePage(target, bytes, options), readSource: sourceReader() };
  }
  if (other && against) {
    throw new RetickError('usage', 'Give a second file or --against, not both.');
  }
  if (other && local !== undefined) {
    throw new RetickError(
      'usage',
      '--local is for one file: of two, each is replayed with its own.',
    );
  }
  const bundle = await bundleGame(target.path);
  const readSource = sourceReader(bundle);
  const debugBuild = debugBuildOf(bundle);
  const older = against && debugBuildOf(await bundleGame(against.path));
  const browsers = engines
    ? browsersIn(engines)
    : browsersIn(ENGINES).filter((each) => findBrowser(each));
  try {
    const recording = new Recording(bytes);
    const examination = other
      ? await diagnoseMatch(debugBuild, [recording, new Recording(other)], { say })
      : await diagnose(debugBuild, recording, {
          local,
          against: older,
          engines: browsers.map((name) => otherEngine(bundle, name, local)),
          doubtsEngines: engines !== undefined,
          say,
        });
    return { ...examination, readSource };
  } catch (error) {
    const at = isRetickError(error) ? undefined : debugBuild.framesIn((error as Error)?.stack)[0];
    return { diagnosis: { ...failedVerdict(error), at }, readSource };
  }
}
