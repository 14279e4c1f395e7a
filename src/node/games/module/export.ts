import { statSync } from 'node:fs';
import { readHeader } from '../../../format/header.ts';
import type { NamedRecording } from '../../../player/setup.ts';
import type { Bundle } from '../../build/bundle.ts';
import { bundleFor } from '../../build/load-bundle.ts';
import type { ExportedPage, PageExportOptions } from '../../driver/driver.ts';
import { readInput } from '../../files/read.ts';
import { typeOf } from '../../http/file-reply.ts';
import { checkExportSize, OFFLINE } from '../../http/player-html.ts';
import { assetsOf } from './assets.ts';
import { buildFieldsOf, gamePage } from './site.ts';

export async function exportModuleGame(
  built: Bundle,
  recording: NamedRecording,
  { include = [], local, say }: PageExportOptions,
): Promise<ExportedPage> {
  const bundle = bundleFor(built, readHeader(recording.bytes));
  const found = await assetsOf(bundle, include, say);
  const inputs = [...found.values()];
  checkExportSize([recording.bytes.length, ...inputs.map((file) => statSync(file).size)]);
  const assets = [...found].map(([name, real]): [string, string, Uint8Array] => [
    name,
    typeOf(name),
    readInput(real),
  ]);
  const game = { ...buildFieldsOf(bundle), code: bundle.code };
  return {
    html: gamePage({ game, recording, local, assets }, OFFLINE),
    assets: [...found.keys()],
    inputs,
  };
}
