import { url as debuggerUrl } from 'node:inspector';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { runInThisContext } from 'node:vm';
import { messageOf, RetickError } from '../../format/errors.ts';
import type { Header } from '../../format/header.ts';
import { STACK_FRAMES } from '../../format/stack.ts';
import { rulesOf } from '../../format/versions.ts';
import * as library from '../../index.ts';
import { type BundleEnvironment, bundledLoader, type GameLoader } from '../../run/bundled.ts';
import { checkGame, type Game, type GameIdentity, identityOf } from '../../run/game.ts';
import { located } from '../../run/rerun-outcome.ts';
import { localReplayer, type Replayer } from '../../run/session.ts';
import { shownPath } from '../files/paths.ts';
import { type Edited, mapBackThrough } from './edits.ts';
import '../files/node-saves.ts';
import type { Bundle } from './bundle.ts';
import { SourceMapper } from './source-mapper.ts';

let scripts = 0;

export function environmentFor({ entry }: Bundle): BundleEnvironment {
  return { library, require: createRequire(entry), url: pathToFileURL(entry).href };
}

/**
 * Makes a bundle runnable in this process. Each call of the loader gives a fresh instance.
 * `form` is its code with hooks in it, or `mapped` for a debugger.
 */
export function loaderFor(bundle: Bundle, form?: Edited | 'mapped'): GameLoader {
  const hooked = form === 'mapped' ? undefined : form;
  const { files, lowered } = bundle;
  const filename = `retick-game-${++scripts}.js`;
  const sourceMapper = new SourceMapper(bundle, hooked && mapBackThrough([hooked]));
  const code = hooked?.code ?? bundle.code + (form || debuggerUrl() ? mapComment(bundle) : '');
  Error.stackTraceLimit = Math.max(Error.stackTraceLimit, STACK_FRAMES);
  return bundledLoader(runInThisContext(code, { filename }), environmentFor(bundle), {
    files,
    lowered,
    locate: (error) => sourceMapper.ofError(error, filename),
  });
}

/** Lets a debugger show the user's own files. */
function mapComment({ map, root }: Bundle): string {
  const { sources, ...rest } = JSON.parse(map) as { sources: string[] };
  const base = pathToFileURL(join(root, '/'));
  const whole = { ...rest, sources: sources.map((source) => new URL(source, base).href) };
  const data = Buffer.from(JSON.stringify(whole)).toString('base64');
  return `\n//# sourceMappingURL=data:application/json;base64,${data}`;
}

export function replayerFor(bundle: Bundle): Replayer {
  const loader = loaderFor(bundle);
  const plain = localReplayer(loader);
  const replayer: Replayer = {
    ...plain,
    async rerun(recording, control) {
      if (control?.until === undefined) return plain.rerun(recording, control);
      const { rerunModuleUntil } = await import('../../query/rerun-until.ts');
      return located(await rerunModuleUntil(loader, recording, control), plain.locate);
    },
  };
  const older = bundle.version1 && localReplayer(loaderFor(bundle.version1));
  if (!older) return replayer;
  return {
    ...replayer,
    open: (recording, options) =>
      (bundleFor(bundle, recording.header) === bundle ? replayer : older).open(recording, options),
  };
}

/** The build that replays a file of that format version. */
export function bundleFor(
  bundle: Bundle,
  { formatVersion }: Pick<Header, 'formatVersion'>,
): Bundle {
  return (!rulesOf(formatVersion).followsReferences && bundle.version1) || bundle;
}

/** Runs the game's module code, for the fields that it sets. */
export async function loadOutsideBrowser(
  bundle: Bundle,
): Promise<GameIdentity & Pick<Game, 'sounds'>> {
  try {
    const game = checkGame(await loaderFor(bundle)());
    return { ...identityOf(game), sounds: game.sounds };
  } catch (error) {
    const why = `does not load outside a browser: ${messageOf(error)}`;
    throw new RetickError('game-failed', `${shownPath(bundle.entry)} ${why}`);
  }
}
