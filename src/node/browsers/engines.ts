import type { Target } from '../games/open-game.ts';

export const ENGINES = ['node', 'chromium', 'firefox', 'webkit'] as const;
export type Engine = (typeof ENGINES)[number];
export type BrowserEngine = Exclude<Engine, 'node'>;

export function defaultEngine({ kind }: Target): Engine {
  return kind === 'page' ? 'chromium' : 'node';
}
