import { basename } from 'node:path';

/** Source text that stands beside the game's file and binds the game, or its module, to `game`. */
export function entrySource(path: string): string {
  return `import * as game from ${JSON.stringify(`./${basename(path)}`)};`;
}
