// Feeds damaged files to the decoders in a thread of its own, while the caller's holds it to caps.
import { isDeepStrictEqual } from 'node:util';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { readDmo } from '../../dist/dmo.js';
import { isRetickError } from '../../dist/format/errors.js';
import { RecordingReader } from '../../dist/format/recording-reader.js';
import { record, verify } from '../../dist/index.js';
import { dmoScript } from '../../dist/node/scripts/dmo-script.js';
import { Mt19937 } from '../../dist/portable/mt19937.js';
import { mutateBytes, mutateRecording, mutateSnapshot, originals } from './mutate.js';

export const CAPS = { secondsPerFile: 10, megabytes: 512 };
const MAX_TICKS = 1000;
// How the engine words its own errors. One in a verdict is a fault that nobody named.
const ENGINE_ERROR = /Cannot read|is not a function|not iterable|Invalid |out of bounds|call stack/;
const isEngineError = (message) => ENGINE_ERROR.test(message.replace(/"(\\.|[^"])*"/g, ''));

/** Gives the count of each outcome, and the faults. File n of a seed is always the same file. */
export function mutationRun({ seed, files, plant }) {
  const begun = new Int32Array(new SharedArrayBuffer(4));
  const thread = new Worker(import.meta.filename, { workerData: { seed, files, plant, begun } });
  const cpuSeconds = () => process.cpuUsage().user / 1e6;
  let peakMegabytes = 0;
  let last = { file: 0, since: cpuSeconds() };
  let timer;
  return new Promise((resolve, reject) => {
    timer = setInterval(() => {
      const file = Atomics.load(begun, 0);
      if (file !== last.file) last = { file, since: cpuSeconds() };
      peakMegabytes = Math.max(peakMegabytes, process.memoryUsage.rss() / 2 ** 20);
      const broke = (cap) =>
        reject(new Error(`File ${file} of seed ${seed} broke the ${cap} cap.`));
      if (peakMegabytes > CAPS.megabytes) broke('memory');
      if (cpuSeconds() - last.since > CAPS.secondsPerFile) broke('time');
    }, 20);
    thread.on('message', (report) => resolve({ ...report, peakMegabytes })).on('error', reject);
  }).finally(() => {
    clearInterval(timer);
    return thread.terminate();
  });
}

/** `verify` turns any error into a verdict, so the decoders are called bare first. */
async function openRecording(bytes, original, below) {
  const reader = new RecordingReader(bytes);
  for (const { tick } of reader.records()) if (tick > MAX_TICKS) break;
  const checks = below(2) === 0 ? 'all' : 'none';
  const {
    status,
    message = '',
    result,
  } = await verify(original.game, bytes, { checks, maxTicks: MAX_TICKS });
  // The games read their params, so with none the error is their own.
  if (reader.header.params != null && isEngineError(message)) throw new Error(message);
  if (status === 'match' && checks === 'all' && !isDeepStrictEqual(result, original.result)) {
    throw new Error(`It matches with the result ${result}, not ${original.result}.`);
  }
  return status;
}

async function openSnapshot(bytes, { game, hash }) {
  const run = await record(game, { from: bytes, onWarning() {} });
  if (run.hash() !== hash) throw new Error('It restores to another state.');
  run.step();
  run.finish();
  return 'restored';
}

function openDemo(bytes) {
  readDmo(bytes);
  dmoScript(bytes);
  return 'read';
}

async function run({ seed, files, plant, begun }) {
  const corpus = await originals();
  const formats = [
    ['version 1', mutateRecording, openRecording],
    ['version 2', mutateRecording, openRecording],
    ['snapshot', mutateSnapshot, openSnapshot],
    ['dmo', mutateBytes, openDemo],
  ];
  const outcomes = Object.fromEntries(formats.map(([format]) => [format, {}]));
  const report = { outcomes, faults: [], slowestMs: 0 };
  for (let file = 0; file < files; file++) {
    Atomics.store(begun, 0, file);
    const generator = new Mt19937(seed * 1_000_003 + file);
    const below = (bound) => generator.next() % bound;
    const [format, mutate, open] = formats[file % formats.length];
    const original = corpus[format][below(corpus[format].length)];
    const bytes = mutate(original.bytes, below);
    const startedAt = performance.now();
    let outcome;
    try {
      if (file === plant) bytes.missing.field;
      outcome = await open(bytes, original, below);
    } catch (error) {
      if (!isRetickError(error) || isEngineError(error.message))
        report.faults.push(`File ${file} of seed ${seed}: ${error.stack}`);
      outcome = /checksum/.test(error.message) ? 'checksum' : (error.code ?? 'unnamed');
    }
    report.slowestMs = Math.max(report.slowestMs, performance.now() - startedAt);
    outcomes[format][outcome] = (outcomes[format][outcome] ?? 0) + 1;
  }
  return report;
}

if (!isMainThread && workerData?.begun) parentPort.postMessage(await run(workerData));
