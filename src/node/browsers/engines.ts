export const ENGINES = ['node', 'chromium', 'firefox', 'webkit'] as const;
export type Engine = (typeof ENGINES)[number];
export type BrowserEngine = Exclude<Engine, 'node'>;

export function browsersIn(engines: readonly Engine[]): BrowserEngine[] {
  return engines.filter((engine) => engine !== 'node');
}

export function isSafari(engine: Engine): boolean {
  return engine === 'webkit' && process.platform === 'darwin';
}
