import { listenForInput } from '../sources/dom-input.ts';
import { Recorder } from './recorder.ts';
import type { Run } from './run.ts';

/**
 * Feeds the pointer, touch, key, text, wheel, gamepad and focus events of a canvas to a run, until
 * the function that it returns is called. Given a replay, it feeds nothing.
 */
export function attachInput(run: Pick<Run, 'input'>, canvas: HTMLCanvasElement): () => void {
  if (typeof run.input !== 'function') return () => {};
  const screen = run instanceof Recorder ? run.game.screen : undefined;
  const input = listenForInput(canvas, screen, (event) => run.input(event));
  if (run instanceof Recorder) run.beforeStep.add(input.poll);
  else input.pollEachFrame();
  return () => {
    if (run instanceof Recorder) run.beforeStep.delete(input.poll);
    input.detach();
  };
}
