import type { NamedRecording } from '../../player/setup.ts';
import type { GameDriver, PageExportOptions } from '../driver/driver.ts';
import { writeOutput } from '../files/atomic-write.ts';
import { checkDestination } from '../files/destination.ts';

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
  writeOutput(output, html);
  return { file: output, bytes: Buffer.byteLength(html), assets: assets.sort() };
}
