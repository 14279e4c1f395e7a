import type { DebugBuild } from '../../../diagnose/module/runs/debug-build.ts';
import type { SearchOptions } from '../../../diagnose/module/search/divergence-search.ts';
import { ModuleTracer } from '../../../diagnose/module/tracer.ts';
import { FORMAT_VERSION } from '../../../format/versions.ts';
import { browsersIn, ENGINES, type Engine } from '../../browsers/engines.ts';
import { findBrowser } from '../../browsers/find.ts';
import { bundleFor } from '../../build/load-bundle.ts';
import { bundleOf, type GameDriver, type TracerOptions } from '../../driver/driver.ts';
import { debugBuildOf } from './debug-build.ts';

/** With no engines named, every installed browser is a last resort. */
export async function openModuleTracer(
  game: GameDriver,
  { older, engines, formatVersion = FORMAT_VERSION, ...options }: TracerOptions & SearchOptions,
): Promise<ModuleTracer> {
  const buildOf = async (each: GameDriver): Promise<DebugBuild> =>
    debugBuildOf(bundleFor(await bundleOf(each), { formatVersion }));
  return new ModuleTracer(await buildOf(game), {
    ...options,
    engine: 'Node',
    older: older && (await buildOf(older)),
    otherEngines: engines
      ? browsersIn(engines)
      : browsersIn(ENGINES).filter((each) => findBrowser(each)),
    alwaysTriesEngines: engines !== undefined,
    start: (engine) => game.startReplayer(engine as Engine),
  });
}
