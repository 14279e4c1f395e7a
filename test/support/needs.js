import { findBrowser, findOnPath } from '../../src/node/browsers/find.ts';

/** Skips the test, saying why, if a program is missing. In CI that fails it instead. */
export function need(context, present, what) {
  if (present) return;
  if (process.env.CI) throw new Error(`${what} is not installed, and CI may not skip.`);
  context.skip(`${what} is not installed`);
}

export function needBrowsers(context, ...engines) {
  for (const engine of engines) need(context, findBrowser(engine), engine);
}

export function needFfmpeg(context) {
  need(context, findOnPath(['ffmpeg']), 'ffmpeg');
}
