import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import type { NamedRecording } from '../../player/setup.ts';
import type { GameDriver, PageExportOptions } from '../driver/driver.ts';
import { writeAtomically } from '../files/atomic-write.ts';
import { checkDestination } from '../files/destination.ts';
import { withFile } from '../files/read.ts';

export type Exported = { file: string; bytes: number; assets: string[] };

/** Writes one HTML file that holds the player, the game, its files and the recording. */
export async function exportPage(
  game: GameDriver,
  recording: NamedRecording,
  output: string,
  options: PageExportOptions,
): Promise<Exported> {
  const { html, assets, inputs } = await game.exportPage(recording, options);
  checkDestination({ output, force: true }, inputs);
  withFile('write', output, () => {
    mkdirSync(dirname(output), { recursive: true });
    writeAtomically(output, html);
  });
  return { file: output, bytes: Buffer.byteLength(html), assets: assets.sort() };
}
