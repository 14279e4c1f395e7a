import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { jsonLines, textLines } from '../../src/cli/output/inspect/lines.ts';
import { splitEntry } from '../../src/format/entries.ts';
import { RecordingWriter } from '../../src/format/recording-writer.ts';
import { inspectFile } from '../../src/node/inspect/inspect.ts';
import { taskEntry, warningEntry } from '../../src/page/runtime/schema.ts';
import { demo, vector } from '../dmo/support.js';
import { retick, scratch, startRetick } from '../support/cli.js';
import { recordTicks } from '../support/runs.js';
import { ESCAPES, shopRecording } from './support.js';

function inspected(bytes, name = 'file') {
  const path = join(scratch({ [name]: bytes }), name);
  const printed = (lines, timeline) => [...lines(name, inspectFile(path), timeline)].join('\n');
  const raw = printed(jsonLines, true);
  const [summary, ...entries] = raw.split('\n').map((line) => JSON.parse(line));
  const timeline = printed(textLines, true);
  return { summary, entries, raw, text: timeline.split('\n\nTimeline')[0], timeline };
}

describe('a recording', () => {
  test('shows its header, length, markers, inputs and outside data', async () => {
    const bytes = await shopRecording();
    const { summary, text } = inspected(bytes);
    expect(summary).toMatchObject({
      name: 'wave',
      seed: 42,
      params: { note: 'wave' },
      localStartTime: '2026-01-02T01:30:00+05:30',
      ticks: 600,
      durationMs: 60_000,
      status: 'complete',
      bytes: bytes.length,
      markers: [200, 400, 600].map((tick) => ({ tick, name: 'wave' })),
      inputs: { keydown: 2, command: 1, task: 1 },
      asserts: 3,
      outside: [
        { kind: 'files.read', name: 'save.bin', count: 1, bytes: 300 },
        { kind: 'storage.get', name: 'coins', bytes: 4, sample: '"é12"' },
        { kind: 'sync', name: 'wave', count: 3, failed: 1, firstTick: 200 },
        { kind: 'task', name: 'scores' },
        { kind: 'task.outcome', name: 'scores', sample: '"ten"' },
        { kind: 'zone' },
      ],
    });
    expect(summary.kbPerMinute).toBeCloseTo(bytes.length / 1000, 1);
    for (const part of [
      "2026-01-02 01:30:00 UTC+05:30 (the recorder's time, Asia/Kolkata)",
      '600 ticks at 10 a second, 1:00.00',
      '"wave" at tick 400 (0:40.00)',
      '2 keydown',
      'files.read "save.bin": 300 bytes',
      'sync "wave": 3 times, 1 failed',
      'zone on 2026-01-01',
    ]) {
      expect(text).toContain(part);
    }
  });

  test('lists every entry in its timeline', async () => {
    const { entries, timeline } = inspected(await shopRecording());
    expect(entries).toHaveLength(17);
    expect(entries[1]).toEqual({
      tick: 0,
      kind: 'files.read',
      name: 'save.bin',
      hex: 'ab'.repeat(300),
    });
    expect(entries.find(({ tick }) => tick === 5).value.data).toEqual(['NaN', '1n']);
    expect(timeline.split('Timeline\n')[1].split('\n')).toHaveLength(17);
    expect(timeline).toMatch(/400 +0:40.00 +sync "wave" failed: \["SyntaxError"/);
  });

  test('says that it crashed, or was cut short', async () => {
    const crashed = inspected(await shopRecording({ crashAt: 77 }));
    expect(crashed.summary).toMatchObject({
      status: 'crashed',
      ticks: 77,
      crash: { tick: 77, message: 'no wave' },
    });
    expect(crashed.text).toContain('crashed at tick 77: no wave');
    const pieces = [];
    await shopRecording({ onChunk: (piece) => pieces.push(piece) });
    const cut = inspected(Buffer.concat(pieces.slice(0, 4)));
    expect(cut.summary.status).toBe('incomplete');
    expect(cut.text).toContain(`cut short after tick ${cut.summary.ticks}`);
    expect(inspected(pieces[0]).summary).toMatchObject({ ticks: 0, kbPerMinute: null });
  });

  test('gives a short report however much it holds', async () => {
    const game = {
      name: 'hoard',
      setup(ctx) {
        ctx.sync('big', () => 'x'.repeat(100_000));
        ctx.storage.get('coins');
        for (let i = 0; i < 10_003; i++) ctx.marker(`${i}`);
        for (let i = 0; i < 10_003; i++) ctx.sync(`${i}`, () => i);
        return {};
      },
      update() {},
    };
    const folder = scratch({ file: (await recordTicks(game, 1)).bytes });
    const found = inspectFile(join(folder, 'file'));
    const text = [...textLines('file', found)].join('\n');
    const [head, first] = jsonLines('file', found, true);
    const summary = JSON.parse(head);
    expect(text.split('\n').length).toBeLessThan(100);
    expect(text).toMatch(/and 9,963 more.*storage.get "coins".*and 5 answers of other names/s);
    expect([summary.markers.length, summary.markerCount]).toEqual([10_000, 10_003]);
    expect(JSON.parse(first).abridged).toMatch(/^"x{199}…$/);
  });
});

describe("a page's recording", () => {
  const task = (source, type, at) => taskEntry({ source, type, id: 1, at });
  const thrown = { kind: 'crash', name: 'error', value: 'no sprite' };
  const played = [
    [
      task('start', '', 0),
      { kind: 'storage.local', name: 'best', value: [0, '1200'] },
      { kind: 'network', name: '/scores', value: [0, 'throws', 'TypeError', 'offline'] },
      warningEntry({ topic: 'worker', subject: 'a.js', message: 'A worker is not recorded.' }),
    ],
    [task('frame', '', 167), thrown],
    [
      task('event', 'keydown', 25_000),
      { kind: 'input', name: 'event.key', value: [0, 'a'] },
      task('frame', '', 30_000),
    ],
  ];

  function inspectedPage(ticks) {
    const header = { kind: 'page', name: 'snake', version: '', seed: 1, startTime: 0, zone: 'UTC' };
    const rest = { zoneOffsetMinutes: 0, ticksPerSecond: 60, checkEvery: 1, lowered: true };
    const writer = new RecordingWriter({ ...header, ...rest, params: {}, local: {}, files: {} });
    for (const entries of ticks) writer.addTick(entries.map(splitEntry), [0, 0]);
    return inspected(writer.bytes({ state: undefined }));
  }

  test('takes its length from its tasks, and tells warnings from markers', () => {
    const { summary, text } = inspectedPage(played);
    expect(summary).toMatchObject({
      ticks: 2,
      durationMs: 3000,
      markers: [],
      warnings: ['A worker is not recorded.'],
      outside: [
        { kind: 'network', name: '/scores', failed: 1 },
        { kind: 'storage.local', name: 'best', bytes: 4, sample: '"1200"' },
      ],
    });
    expect(summary.inputs).toEqual({ start: 1, frame: 2, keydown: 1 });
    expect(text).toMatch(/2 ticks, 0:03.00.*storage.local "best".*A worker is not recorded/s);
  });

  test('has crashed only if nobody played after the error', () => {
    expect(inspectedPage(played).text).toContain('complete; play went on after 1 error');
    expect(inspectedPage(played.slice(0, 2)).text).toContain('crashed at tick 1: no sprite');
  });
});

describe('a demo', () => {
  test("shows the recorder's time, its commands and its embedded files", () => {
    const { bytes, json } = vector('v6-edges');
    const { summary, text, entries, timeline } = inspected(bytes);
    expect(summary).toMatchObject({
      ...json.header,
      localStartTime: '2106-02-07T02:58:21-03:30',
      ticks: 300,
      closeTick: null,
      commandCounts: { idle: 13, mouseDelta: 4 },
      files: [0, 258].map((size) => ({ tick: 103, bytes: size })),
    });
    expect(text).toMatch(/version 6.*4294967295.*02:58:21 UTC-03:30.*300 ticks, 0:03.00/s);
    expect(text).toMatch(/"第二波" at tick 94.*13 idle.*fileRead at tick 103: 258 bytes/s);
    expect(entries).toEqual(json.commands);
    expect(timeline).toMatch(/255 +0:02.55 +keyDown key=27 \(Escape\)$/);
  });

  test.each([
    [{ version: 3, startTime: null, tzOffset: null }, 'not stored in version 3'],
    [{ version: 4, tzOffset: null }, '2026-07-20 00:00:00 UTC (version 4 stores no zone)'],
    [{ startTime: 5, tzOffset: -3661 }, '1970-01-01 00:00:00 UTC-01:01:01'],
    [{ startTime: 2n ** 64n - 1n }, '18446744073709551615 seconds after 1970'],
  ])('with the start %o', (header, shown) => {
    expect(inspected(demo([{ tick: 0, op: 'close' }], header)).text).toContain(shown);
  });
});

test('no text from a file reaches the terminal as an escape', async () => {
  const header = { productVersion: ESCAPES, markers: [{ name: ESCAPES, tick: 0 }] };
  const files = [
    await shopRecording({ note: ESCAPES, crashAt: 500 }),
    demo([{ tick: 0, op: 'keyText', text: ESCAPES }], header),
  ];
  for (const { timeline, raw, summary } of files.map((bytes) => inspected(bytes))) {
    expect(summary.markers[0].name).toBe(ESCAPES);
    expect(timeline).toContain('\\u001b]0;title');
    expect((timeline + raw).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
  }
});

test('a file that cannot be read is named, with the reason', async () => {
  const damaged = await shopRecording();
  damaged[damaged.length - 40] ^= 1;
  expect(() => inspected(damaged, 'a.retick')).toThrow(/a.retick: .*checksum/);
  expect(() => inspected('', 'a.retick')).toThrow('empty');
  expect(() => inspected('hello', 'a.txt')).toThrow('not a retick recording, nor a .dmo');
  const cwd = scratch({ 'a.dmo': vector('v6-typical').bytes.subarray(0, 100) });
  expect(await retick(['inspect', 'a.dmo', '--json'], { cwd })).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringMatching(/^retick: a.dmo: Bad .dmo file at byte offset 89 [^\n]*\n$/),
  });
});

test('the command prints a long timeline whole, and stops quietly for a reader that leaves', async () => {
  const cwd = scratch({ 'a.dmo': demo([{ tick: 300_000, op: 'close' }]) });
  const args = ['inspect', 'a.dmo', '--timeline', '--json'];
  const early = startRetick(args, { cwd });
  early.child.stdout.once('data', () => early.child.stdout.destroy());
  const { code, json } = await retick(args, { cwd });
  expect([code, json.length, json[0].seed, json.at(-1).op]).toEqual([0, 20_001, 7, 'close']);
  expect(await early.ended).toMatchObject({ code: 0, stderr: '' });
});
