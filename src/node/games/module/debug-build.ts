import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { runInThisContext } from 'node:vm';
import { sourceContentFor, TraceMap } from '@jridgewell/trace-mapping';
import type { SourceReader } from '../../../diagnose/diagnosis.ts';
import { DebugBuild } from '../../../diagnose/module/runs/debug-build.ts';
import { STACK_FRAMES } from '../../../format/stack.ts';
import type { Bundle } from '../../build/bundle.ts';
import { isLua } from '../../build/game-entry.ts';
import { environmentFor } from '../../build/load-bundle.ts';
import { SourceMapper } from '../../build/source-mapper.ts';
import { shownPath } from '../../files/paths.ts';
import { readText } from '../../files/read.ts';

const KEY_OF_LOCAL = /(?:\[["']local["']\]|\.local_)\.(\w+)/g;

/** Hands a bundle over to be examined in this process. */
export function debugBuildOf(bundle: Bundle): DebugBuild {
  const { entry, code, files, lowered } = bundle;
  const sourceMapper = new SourceMapper(bundle);
  Error.stackTraceLimit = Math.max(Error.stackTraceLimit, STACK_FRAMES);
  return new DebugBuild({
    code,
    files,
    lowered,
    environment: environmentFor(bundle),
    traceable: !isLua(entry),
    localKeys: Object.keys(files)
      .filter((file) => isLua(entry) && isLua(file))
      .flatMap((file) => [...readText(resolve(bundle.root, file)).matchAll(KEY_OF_LOCAL)])
      .map(([, key]) => key),
    evaluate: (source, filename) => runInThisContext(source, { filename }),
    locationAt: (line, column) => sourceMapper.at(line, column),
    nameAt: (line, column) => sourceMapper.nameAt(line, column),
    inProject: ({ file, line }) => ({ file: shownPath(resolve(bundle.root, file)), line }),
    embeddedSource: embeddedSourceOf(bundle),
    locate: (error, scriptName) => sourceMapper.ofError(error, scriptName),
  });
}

/** A dependency's source may exist only inside its source map. */
function embeddedSourceOf(bundle: Bundle): SourceReader {
  return (file) => {
    if (isLua(file) && existsSync(file)) return readText(file);
    const map = new TraceMap(bundle.map);
    const source = map.sources.find((each) => shownPath(resolve(bundle.root, each ?? '')) === file);
    return (source && sourceContentFor(map, source)) ?? undefined;
  };
}
