import inspector from 'node:inspector';
import { defined } from '../../format/assert.ts';
import { RetickError } from '../../format/errors.ts';
import { RecordingReader } from '../../format/recording-reader.ts';
import { Playback } from '../../run/playback.ts';
import type { Verdict } from '../../run/verdict.ts';
import type { Bundle } from '../build/bundle.ts';
import { bundleFor, loaderFor } from '../build/load-bundle.ts';
import { checkTickRange } from './tick-range.ts';

type DebugOptions = {
  at?: number;
  port?: number;
  local?: unknown;
  /** Called before it waits, unless a debugger has started the process. */
  onListening(url: string): void;
};

const USUAL_PORT = 9229;
const ENTRY = '__retickEntry';

/** Replays in this process, once a debugger has attached. */
export async function debugInNode(
  bundle: Bundle,
  bytes: Uint8Array,
  options: DebugOptions,
): Promise<Verdict> {
  const { at, port = USUAL_PORT, onListening } = options;
  const recording = new RecordingReader(bytes);
  const { header, lastTick } = recording;
  if (at !== undefined) checkTickRange(at, at, lastTick);
  const loader = loaderFor(bundleFor(bundle, header), 'mapped');
  const playback = await Playback.open(loader, recording, { local: options.local ?? header.local });
  const runTo = (tick: number): void => {
    while (playback.tick < tick && !playback.stop) playback.step();
  };
  runTo((at ?? 0) - 1);
  if (!playback.stop) {
    if (inspector.url() === undefined) waitForDebugger(port, onListening);
    const { setup, update } = playback.simulation.game;
    if (at !== undefined) stoppingIn(at === 0 ? setup : update, () => runTo(at));
    runTo(lastTick);
  }
  return playback.verdict(defined(playback.stop, 'a replay stops at the end of its recording'));
}

function waitForDebugger(port: number, onListening: (url: string) => void): void {
  inspector.open(port, '127.0.0.1');
  const url = inspector.url();
  if (url === undefined) {
    throw new RetickError('port', `Cannot listen on port ${port}. Name another with --port.`, {
      port,
    });
  }
  onListening(url);
  inspector.waitForDebugger();
}

/** A session in this thread answers at once, and the attached debugger hears of the stop too. */
function stoppingIn(entry: object, run: () => void): void {
  const session = new inspector.Session();
  session.connect();
  session.post('Debugger.enable');
  Reflect.set(globalThis, ENTRY, entry);
  session.post('Runtime.evaluate', { expression: ENTRY }, (_error, { result: { objectId } }) =>
    session.post('Debugger.setBreakpointOnFunctionCall', { objectId }),
  );
  Reflect.deleteProperty(globalThis, ENTRY);
  run();
  session.disconnect();
}
