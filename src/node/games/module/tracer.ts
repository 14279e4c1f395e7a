import type { SearchOptions } from '../../../diagnose/module/search/divergence-search.ts';
import { ModuleTracer } from '../../../diagnose/module/tracer.ts';
import { browsersIn, ENGINES, type Engine } from '../../browsers/engines.ts';
import { findBrowser } from '../../browsers/find.ts';
import { bundleOf, type GameDriver, type TracerOptions } from '../../driver/driver.ts';
import { debugBuildOf } from './debug-build.ts';

/** With no engines named, every installed browser is a last resort. */
export async function openModuleTracer(
  game: GameDriver,
  { older, engines, ...options }: TracerOptions & SearchOptions,
): Promise<ModuleTracer> {
  return new ModuleTracer(debugBuildOf(await bundleOf(game)), {
    ...options,
    engine: 'Node',
    older: older && debugBuildOf(await bundleOf(older)),
    otherEngines: engines
      ? browsersIn(engines)
      : browsersIn(ENGINES).filter((each) => findBrowser(each)),
    alwaysTriesEngines: engines !== undefined,
    start: (engine) => game.startReplayer(engine as Engine),
  });
}
