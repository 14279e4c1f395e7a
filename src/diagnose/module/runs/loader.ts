import { type BundledGame, bundledLoader, type GameLoader } from '../../../run/bundled.ts';
import type { Tracer } from '../heap/access-logger.ts';
import { markForeign, markOutside } from '../heap/hidden.ts';
import { HOOKS } from '../instrument/sites.ts';
import { inDependency, SCRIPT_NAME, type Subject } from './debug-build.ts';
import { Surroundings } from './sandbox.ts';

let scripts = 0;

export function surroundingsFor(subject: Subject): Surroundings {
  return new Surroundings((stack) => {
    const [innermost] = subject.framesIn(stack);
    return innermost !== undefined && !inDependency(innermost);
  });
}

/** Loads the game into its surroundings: as it is, or instrumented if there is a tracer. */
export function loaderIn(
  subject: Subject,
  surroundings: Surroundings,
  tracer?: Tracer,
): GameLoader {
  const { build } = subject;
  const { files, lowered, environment } = build;
  const { shadows } = surroundings;
  const [hooks, code] = tracer ? [HOOKS, subject.instrumented.code] : ['', build.code];
  const names = Object.keys(shadows).join();
  // A script of its own for each run, since engines optimize code best that has one instance.
  const source = `(function (__retick_tracer, ${names}) { ${hooks} return ${code}\n}) // ${++scripts}`;
  const enclosed = build.evaluate(source, SCRIPT_NAME) as (...args: unknown[]) => BundledGame;
  const evaluate = enclosed(tracer, ...Object.values(shadows).map(markForeign));
  const library = markForeign(environment.library);
  const require = (name: string): unknown => markOutside(environment.require(name));
  const locate = (error: unknown) =>
    tracer ? subject.framesIn((error as Error)?.stack)[0] : build.locate(error, SCRIPT_NAME);
  return bundledLoader(evaluate, { ...environment, library, require }, { files, lowered, locate });
}
