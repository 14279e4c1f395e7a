// How fast a page's file grows in steady play. As a program, it measures the recordings that it is given.
import { readFileSync } from 'node:fs';
import { splitEntry } from '../dist/format/entries.js';
import { RecordingReader } from '../dist/format/recording-reader.js';
import { RecordingWriter } from '../dist/format/recording-writer.js';
import { timesOf } from '../dist/page/runtime/schema.js';

/** What the last `seconds` add to the file, without the checks of a watched value. */
export function steadySize(bytes, seconds) {
  const reader = new RecordingReader(bytes);
  const times = timesOf(reader);
  const firstTick = times.findIndex((time) => time > times.at(-1) - 1000 * seconds);
  const writer = new RecordingWriter(reader.header);
  let before;
  for (const { tick, entries, check } of reader.records()) {
    if (tick === firstTick) before = writer.bytes().length;
    const kept = entries.filter(({ name }) => !name.startsWith('watch'));
    writer.addTick(kept.map(splitEntry), [check, 0]);
  }
  return {
    kbPerMinute: ((writer.bytes().length - before) * 60) / seconds / 1000,
    ticksPerSecond: (times.length - firstTick) / seconds,
  };
}

if (process.argv[1] === import.meta.filename) {
  const sizes = process.argv.slice(2).map((file) => {
    const { kbPerMinute, ticksPerSecond } = steadySize(readFileSync(file), 15);
    console.log(
      `${file}: ${kbPerMinute.toFixed(1)} KB a minute at ${ticksPerSecond.toFixed(0)} ticks a second`,
    );
    return kbPerMinute;
  });
  console.log(`median: ${sizes.sort((a, b) => a - b)[sizes.length >> 1].toFixed(1)} KB a minute`);
}
