import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PREAMBLE } from '../../src/format/container.ts';
import { verify } from '../../src/index.ts';
import { summariseRecording } from '../../src/node/inspect/recording-summary.ts';
import { dmoScript } from '../../src/node/scripts/dmo-script.ts';
import { openScript } from '../../src/node/scripts/open-script.ts';
import { retick, scratch } from '../support/cli.js';
import { demo, vector } from './support.js';

const atStart = (commands) => demo(commands.map((command) => ({ tick: 0, ...command })));
const eventsOf = (...commands) =>
  Array.from(dmoScript(atStart(commands)).events, ({ event }) => event);
const down = (key) => ({ op: 'keyDown', key });
const up = (key) => ({ op: 'keyUp', key });

const game = {
  name: 'log',
  ticksPerSecond: 100,
  setup: (ctx) => ({ draw: ctx.random.next(), start: ctx.clock.local(), inputs: [] }),
  update: (state, ctx) => {
    for (const input of ctx.inputs) state.inputs.push({ tick: ctx.tick, ...input });
  },
  result: (state) => state,
};
const SOURCE = `export default { name: 'log', ticksPerSecond: 100,
  setup: ${game.setup}, update: ${game.update}, result: ${game.result} };`;

test('a demo drives a game, and the recording replays', async () => {
  const markers = [
    { name: 'start', tick: 0 },
    { name: 'b', tick: 20 },
    { name: 'a', tick: 20 },
  ];
  const { header, commands } = vector('v6-minimal').json;
  const cwd = scratch({
    'game.js': SOURCE,
    'a.dmo': demo(commands, { ...header, markers }),
  });
  const args = ['record', 'game.js', '--script', 'a.dmo', '-o', 'a.retick', '--json'];
  const { code, json, stderr } = await retick(args, { cwd, env: { TZ: 'America/Lima' } });
  expect([code, stderr]).toEqual([
    0,
    'Skipped these commands of the demo: 1 videoData, 1 close.\n',
  ]);
  expect(json[0]).toMatchObject({
    ticks: 21,
    result: {
      draw: 822569775,
      start: { year: 2026, month: 7, day: 20, hour: 8, offsetMinutes: 480 },
      inputs: [
        { tick: 4, type: 'pointermove', x: 400, y: 300 },
        { tick: 4, type: 'pointermove', x: 398, y: 305 },
        { tick: 21, type: 'pointerdown', x: 398, y: 305, button: 0 },
      ],
    },
  });
  const bytes = readFileSync(join(cwd, 'a.retick'));
  expect(summariseRecording(bytes)).toMatchObject({ seed: 1234, zone: 'UTC+08:00', markers });

  expect(await verify(game, bytes)).toMatchObject({ status: 'match', result: json[0].result });
  const deaf = (state, ctx) =>
    game.update(state, { tick: ctx.tick, inputs: ctx.inputs.slice(0, 1) });
  expect(await verify({ ...game, update: deaf }, bytes)).toMatchObject({
    status: 'diverged',
    tick: 4,
  });
});

test('buttons and the wheel are numbered as in the DOM, and act where the mouse is', () => {
  const presses = [1, 2, 3, -1, -2].map((button) => ({ op: 'mouseButton', down: true, button }));
  expect(eventsOf(...presses).map(({ button }) => button)).toEqual([0, 0, 1, 2, 2]);
  expect(
    eventsOf(
      { op: 'mouseDelta', dx: -4, dy: 9 },
      { op: 'mouseButton', down: false, button: -1 },
      { op: 'mouseWheel', delta: 2 },
      { op: 'mouseWheel', delta: 0 },
    ),
  ).toEqual([
    { type: 'pointermove', x: -4, y: 9, button: 0 },
    { type: 'pointerup', x: -4, y: 9, button: 2 },
    { type: 'wheel', x: -4, y: 9, deltaX: 0, deltaY: -200 },
    { type: 'wheel', x: -4, y: 9, deltaX: 0, deltaY: 0 },
  ]);
});

test.each([
  [8, 'Backspace', 'Backspace'],
  [13, 'Enter', 'Enter'],
  [27, 'Escape', 'Escape'],
  [32, 'Space', ' '],
  [37, 'ArrowLeft', 'ArrowLeft'],
  [40, 'ArrowDown', 'ArrowDown'],
  [46, 'Delete', 'Delete'],
  [57, 'Digit9', '9'],
  [90, 'KeyZ', 'z'],
  [107, 'NumpadAdd', '+'],
  [111, 'NumpadDivide', '/'],
  [123, 'F12', 'F12'],
  [163, 'ControlRight', 'Control'],
  [192, 'Backquote', '`'],
  [222, 'Quote', "'"],
])('virtual key %i is %s', (number, code, key) => {
  expect(eventsOf(up(number))).toEqual([{ type: 'keyup', code, key }]);
});

test('Shift and repeats follow the keys that are down, until the focus goes', () => {
  const blur = { op: 'activate', active: false };
  expect(eventsOf(down(16), down(65), down(65), blur, down(65), down(255))).toEqual([
    { type: 'keydown', code: 'ShiftLeft', key: 'Shift', shift: true },
    { type: 'keydown', code: 'KeyA', key: 'A', shift: true },
    { type: 'keydown', code: 'KeyA', key: 'A', shift: true, repeat: true },
    { type: 'blur' },
    { type: 'keydown', code: 'KeyA', key: 'a' },
    { type: 'keydown', code: 'Unidentified', key: 'Unidentified', keyCode: 255 },
  ]);
});

test('characters become text, and what is no input is counted', () => {
  const chars = [233, 13, 0xd83c, 0xdf3b].map((char) => ({ op: 'keyChar', wide: true, char }));
  const texts = ['', '向'].map((text) => ({ op: 'keyText', text }));
  const { events, notes } = dmoScript(atStart([...chars, ...texts, { op: 'close' }, down(65)]));
  expect(Array.from(events, ({ event }) => event.text)).toEqual(['é', '🌻', '向']);
  expect(notes).toEqual([
    'Skipped these commands of the demo: 1 keyChar of a control character, 1 empty keyText, ' +
      '1 close, 1 keyDown after close.',
  ]);
});

test('it runs to the close, or else for its length, and always until its last input', () => {
  const ticks = (...commands) => dmoScript(demo(commands, { lengthTicks: 50 })).ticks;
  expect(ticks({ tick: 5, op: 'close' }, { tick: 9, op: 'fileWrite', ok: true })).toBe(5);
  expect(ticks({ tick: 5, ...down(65) })).toBe(50);
  expect(ticks({ tick: 50, ...down(65) }, { tick: 50, op: 'close' })).toBe(51);
});

test('a start time or zone that is absent or impossible is said so', () => {
  const old = dmoScript(vector('v3-basic').bytes);
  expect([old.seed, old.startTime, old.zone]).toEqual([333, undefined, undefined]);
  expect(old.notes.join()).toMatch(/no start time.*no time zone offset/);
  const wild = dmoScript(demo([{ tick: 0, op: 'idle' }], { startTime: 2n ** 63n, tzOffset: 1e6 }));
  expect([wild.startTime, wild.zone]).toEqual([undefined, undefined]);
  expect(wild.notes.join()).toMatch(/start time.*out of range.*offset.*out of range/);
});

test('a script is known by its first bytes, or else by its name', () => {
  const folder = scratch({ 'moves.bin': vector('v5-basic').bytes, 'BAD.DMO': 'not a demo' });
  expect(openScript(join(folder, 'moves.bin')).seed).toBe(0);
  expect(() => openScript(join(folder, 'BAD.DMO'))).toThrow(/BAD.DMO: .*wrong file id/);
  writeFileSync(join(folder, 'a.jsonl'), PREAMBLE);
  expect(() => openScript(join(folder, 'a.jsonl'))).toThrow('is a recording');
  writeFileSync(join(folder, 'moves'), '{"tick": 2, "type": "blur"}');
  expect(openScript(join(folder, 'moves')).events).toEqual([{ tick: 2, event: { type: 'blur' } }]);
});
