import { inDependency } from '../../../format/source-location.ts';
import { type BundledGame, bundledLoader, type GameLoader } from '../../../run/bundled.ts';
import type { AccessLogger } from '../heap/access-logger.ts';
import { markForeign, markOutside } from '../heap/hidden.ts';
import { HOOKS } from '../instrument/sites.ts';
import { type DebugBuild, SCRIPT_NAME } from './debug-build.ts';
import { Sandbox } from './sandbox.ts';

let scripts = 0;

export function sandboxFor(debugBuild: DebugBuild): Sandbox {
  return new Sandbox((stack) => {
    const [innermost] = debugBuild.framesIn(stack);
    return innermost !== undefined && !inDependency(innermost);
  });
}

/** Loads the game into its sandbox: as it is, or instrumented if there is a logger. */
export function loaderIn(
  debugBuild: DebugBuild,
  sandbox: Sandbox,
  logger?: AccessLogger,
): GameLoader {
  const { build } = debugBuild;
  const { files, lowered, environment } = build;
  const { shadows } = sandbox;
  const [hooks, code] = logger ? [HOOKS, debugBuild.instrumented.code] : ['', build.code];
  const names = Object.keys(shadows).join();
  // A script of its own for each run, since engines optimize code best that has one instance.
  const source = `(function (__retick_tracer, ${names}) { ${hooks} return ${code}\n}) // ${++scripts}`;
  const enclosed = build.evaluate(source, SCRIPT_NAME) as (...args: unknown[]) => BundledGame;
  const evaluate = enclosed(logger, ...Object.values(shadows).map(markForeign));
  const library = markForeign(environment.library);
  const require = (name: string): unknown => markOutside(environment.require(name));
  const locate = (error: unknown) =>
    logger ? debugBuild.framesIn((error as Error)?.stack)[0] : build.locate(error, SCRIPT_NAME);
  return bundledLoader(evaluate, { ...environment, library, require }, { files, lowered, locate });
}
