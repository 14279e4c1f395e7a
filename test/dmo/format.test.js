import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { DmoReader, readDmo, writeDmo } from '../../src/dmo.ts';
import { COMMAND_KINDS } from '../../src/format/dmo/commands.ts';
import { dmoFromJson, dmoJsonLines } from '../../src/format/dmo/json.ts';
import { demo, HEADER, VECTOR_NAMES, vector } from './support.js';

const CLOSE = [{ tick: 0, op: 'close' }];
const byWayOfJson = async (bytes) => (await dmoFromJson(dmoJsonLines(new DmoReader(bytes)))).bytes;
const stored = ({ bit, ...command }) => {
  const { x, y, ...delta } = command;
  return command.op === 'mouseDelta' ? delta : command;
};

/** A header, and then [width, value] fields packed without the writer's help. */
function rawDemo(fields, header) {
  let bits = '';
  for (const [width, value] of fields) bits = value.toString(2).padStart(width, '0') + bits;
  const stream = bits.padStart(Math.ceil(bits.length / 8) * 8, '0').match(/.{8}/g);
  const head = demo(CLOSE, header).subarray(0, -2);
  return Uint8Array.of(...head, ...stream.reverse().map((byte) => Number.parseInt(byte, 2)));
}
const long = (number) => [10, number << 5];

function patched(bytes, offset, ...values) {
  const copy = bytes.slice();
  copy.set(values, offset);
  return copy;
}

test('the vectors use every command', () => {
  const used = VECTOR_NAMES.flatMap((name) => vector(name).json.commands.map(({ op }) => op));
  expect(new Set(used)).toEqual(new Set(COMMAND_KINDS.map(({ op }) => op)));
});

describe.each(VECTOR_NAMES)('%s', (name) => {
  const { bytes, json, text } = vector(name);
  const { header, commands, streamOffset, streamBits } = json;

  test('reads as its JSON, keys in the same order', () => {
    const read = readDmo(bytes);
    expect(read).toStrictEqual({ header, streamOffset, streamBits, commands, warnings: [] });
    expect(JSON.stringify([read.header, read.commands])).toBe(JSON.stringify([header, commands]));
  });

  test('is written back byte for byte, from its JSON in pieces of any size', async () => {
    const sorted = JSON.stringify({
      'old "commands': [0],
      commands,
      header,
      notes: [[']', { commands: [] }], '"\\'],
    });
    for (const pieces of [[text], [...text], [...sorted]]) {
      expect(await dmoFromJson(pieces)).toEqual({ bytes, warnings: [] });
    }
  });

  test('needs no offsets, idles or derived positions', () => {
    const bare = commands.filter(({ op }, i) => op !== 'idle' || i === commands.length - 1);
    expect(writeDmo({ header, commands: bare.map(stored) })).toEqual(bytes);
  });

  test('cut at any byte, is refused with an offset unless only padding could follow', () => {
    const starts = commands.map(({ bit }) => bit);
    for (let length = 0; length < bytes.length; length++) {
      const bits = (length - streamOffset) * 8;
      const cut = starts.findLastIndex((start) => start <= bits);
      const read = () => readDmo(bytes.subarray(0, length));
      if (bits <= 0) expect(read).toThrow(/byte offset \d+.*cut short/);
      else if (bits - starts[cut] < 8) expect(read().commands).toEqual(commands.slice(0, cut));
      else expect(read).toThrow(new RegExp(`\\(bit ${starts[cut]} of the stream\\).*cut short`));
    }
  });
});

describe('any demo', () => {
  const whole = (min, max) => fc.integer({ min, max });
  const u32 = whole(0, 2 ** 32 - 1);
  const s32 = fc.integer();
  const flag = fc.boolean();
  const text = fc.string({ unit: 'binary', maxLength: 8 });
  const data = fc.uint8Array({ maxLength: 20 }).map((each) => Buffer.from(each).toString('hex'));
  const [yes, no] = [fc.constant(true), fc.constant(false)];
  const of = (ops, fields) => fc.record({ op: fc.constantFrom(...ops.split(' ')), ...fields });
  const payload = fc.oneof(
    of('mouseDelta', { dx: whole(-32, 31), dy: whole(-32, 31) }),
    of('mouseButton', { down: flag, button: whole(-4, 3) }),
    of('mousePosition', { x: whole(0, 4095), y: whole(0, 4095) }),
    of('activate', { active: flag }),
    of('size', { minimized: flag }),
    of('keyDown keyUp', { key: whole(0, 255) }),
    of('keyChar', { wide: no, char: whole(0, 255) }),
    of('keyChar', { wide: yes, char: whole(0, 65535) }),
    of('close mouseEnter mouseExit loadingComplete'),
    of('registrySubkeys registryRead fileRead', { ok: no }),
    of('registrySubkeys', { ok: yes, keys: fc.array(text, { maxLength: 3 }) }),
    of('registryRead', { ok: yes, type: u32, data }),
    of('fileRead', { ok: yes, data }),
    of('registryWrite registryErase fileWrite', { ok: flag }),
    of('fileExists', { exists: flag }),
    of('httpResult', { id: s32, result: whole(0, 255), data }),
    of('sync', { data }),
    of('assertString keyText', { text }),
    of('assertInt', { value: s32 }),
    of('mouseWheel', { delta: whole(-128, 127) }),
    of('handleComplete', { id: s32 }),
    of('videoData', { windowed: flag, refreshRate: whole(0, 255) }),
  );
  const anyHeader = fc.record({
    version: whole(2, 6),
    seed: u32,
    startTime: fc.oneof(fc.maxSafeNat(), fc.bigInt(2n ** 53n, 2n ** 64n - 1n)),
    tzOffset: s32,
    productVersion: text,
    markers: fc.array(fc.record({ name: text, tick: u32 }), { maxLength: 3 }),
    lengthTicks: u32,
  });

  test('comes back as it was written, also by way of JSON', async () => {
    const steps = fc.array(fc.tuple(whole(0, 70), payload), { maxLength: 40, size: 'max' });
    const property = fc.asyncProperty(anyHeader, steps, async (header, list) => {
      if (header.version < 4) header.startTime = null;
      if (header.version < 5) header.tzOffset = null;
      let tick = 0;
      const commands = [...list, [0, { op: 'close' }]]
        .filter(([, { op }]) => op !== 'keyText' || header.version === 6)
        .map(([gap, fields]) => {
          tick += gap;
          return { tick, ...fields };
        });
      const bytes = writeDmo({ header, commands });
      const read = readDmo(bytes);
      expect(read.header).toEqual(header);
      expect(read.commands.filter(({ op }) => op !== 'idle').map(stored)).toEqual(commands);
      expect(await byWayOfJson(bytes)).toEqual(bytes);
    });
    await fc.assert(property, { seed: 7, numRuns: 200 });
  });

  test('with bytes changed, is refused, warned of, or written back the same', async () => {
    const { bytes } = vector('v2-popcap');
    const outcomes = new Set();
    const property = fc.asyncProperty(
      fc.nat(bytes.length - 1),
      fc.nat(255),
      async (offset, byte) => {
        const changed = patched(bytes, offset, byte);
        let read;
        try {
          read = readDmo(changed);
        } catch (error) {
          expect(error).toMatchObject({ code: 'damaged', offset: expect.any(Number) });
          return void outcomes.add('refused');
        }
        outcomes.add(read.warnings.length > 0 ? 'warned' : 'read');
        const same = Buffer.compare(await byWayOfJson(changed), changed) === 0;
        expect(same).toBe(read.warnings.length === 0);
      },
    );
    await fc.assert(property, { seed: 7, numRuns: 600 });
    expect(outcomes).toEqual(new Set(['refused', 'warned', 'read']));
  });
});

describe('reading', () => {
  const plain = demo(CLOSE);
  const marked = demo(CLOSE, { markers: [{ name: 'ab', tick: 1 }] });

  test.each([
    ['a wrong id', patched(plain, 0, 0x79), 0, /wrong file id.*79efbe42/],
    ['version 1', patched(plain, 4, 1), 4, /unknown version 1/],
    ['version 7', patched(plain, 4, 7), 4, /unknown version 7/],
    ['no commands', plain.subarray(0, 38), 38, /no commands/],
    ['an unassigned command', rawDemo([long(7), long(25)]), 39, /bit 10 .*unknown command 25/],
    ['keyText before version 6', rawDemo([long(24), [16, 0]], { version: 5 }), 38, /command 24/],
    ['a long product version', patched(plain, 24, 255, 255), 24, /length of 65535 bytes/],
    ['a long marker block', patched(plain, 26, 0, 0, 0, 1), 26, /length of 16777216 bytes/],
    ['a negative marker block', patched(plain, 29, 255), 26, /negative length/],
    ['too many markers', patched(plain, 30, 255, 255, 255, 255), 30, /count of 4294967295/],
    ['a marker that leaves its block', patched(marked, 34, 7), 30, /past the end of its block/],
    ['a long string', rawDemo([long(19), [16, 32768]]), 38, /32768 bytes, over the limit/],
    ['a long blob', rawDemo([long(18), [32, 2 ** 30]]), 38, /sync has a length of 1073741824/],
    ['the longest blob', rawDemo([long(18), [32, 2 ** 32 - 1]]), 38, /length of 4294967295/],
    ['too many keys', rawDemo([long(10), [1, 1], [32, 2 ** 31]]), 38, /count of 2147483648/],
  ])('names %s with its offset', (_, bytes, offset, message) => {
    expect(() => readDmo(bytes)).toThrow(message);
    expect(() => readDmo(bytes)).toThrow(`byte offset ${offset}`);
    expect(() => readDmo(bytes)).toThrow(expect.objectContaining({ offset }));
  });

  test('takes no amount of padding for a mouse move', () => {
    for (let count = 1; count <= 8; count++) {
      const commands = Array(count).fill({ tick: 0, op: 'activate', active: true });
      expect(readDmo(demo(commands)).commands.map(stored)).toEqual(commands);
    }
  });

  test('warns of padding that is not zero, and of an unusual true', () => {
    const { commands, warnings } = readDmo(rawDemo([long(2), [8, 2], [3, 5]]));
    expect(commands).toEqual([{ bit: 0, tick: 0, op: 'size', minimized: true }]);
    expect(warnings).toEqual([
      expect.stringContaining('above 1 for true'),
      expect.stringContaining('may be cut short'),
    ]);
  });

  test('keeps a string that is not UTF-8, and one that begins with a byte order mark', async () => {
    const latin = rawDemo([long(19), [16, 2], [8, 0x61], [8, 0xe9]]);
    expect(readDmo(latin).commands[0].text).toBe('a\udce9');
    expect(await byWayOfJson(latin)).toEqual(latin);
    const marked = demo([{ tick: 0, op: 'keyText', text: '\ufeffa' }]);
    expect(readDmo(marked).commands[0].text).toBe('\ufeffa');
  });

  test('refuses a file past the limit', () => {
    expect(() => readDmo(new Uint8Array(2 ** 26 + 1))).toThrow('at most 64 MiB');
  });
});

describe('writing', () => {
  test.each([
    [{ op: 'mousePosition', x: 4096, y: 0 }, 'commands[1].x must be a whole number from 0 to 4095'],
    [{ op: 'mouseDelta', dx: 0, dy: 32 }, 'commands[1].dy must be a whole number from -32 to 31'],
    [{ op: 'mouseDelta', x: 1, y: 1 }, 'commands[1].dx is missing'],
    [{ op: 'mouseButton', down: 1, button: 1 }, 'commands[1].down must be true or false, not 1'],
    [{ op: 'mouseButton', down: true, button: 4 }, 'commands[1].button must be'],
    [
      { op: 'keyDown', key: '65' },
      'commands[1].key must be a whole number from 0 to 255, not "65"',
    ],
    [{ op: 'keyChar', wide: false, char: 256 }, 'commands[1].char must be'],
    [{ op: 'mouseWheel', delta: 0.5 }, 'not 0.5. This is the mouseWheel at tick 5.'],
    [{ op: 'assertInt', value: 2 ** 31 }, 'commands[1].value must be'],
    [{ op: 'keyText', text: 'é'.repeat(16384) }, 'commands[1].text must be at most 32767 bytes'],
    [{ op: 'keyText', text: '\ud83c' }, 'commands[1].text must be well-formed text'],
    [{ op: 'sync', data: 'abc' }, 'commands[1].data must be pairs of hex digits'],
    [{ op: 'sync', data: 'zz' }, 'commands[1].data must be pairs of hex digits'],
    [{ op: 'registrySubkeys', ok: true, keys: ['a', 1] }, 'commands[1].keys[1] must be'],
    [{ op: 'jump' }, 'commands[1].op must be one of mouseDelta,'],
    [{ op: 'close', tick: 4 }, 'commands[1].tick is 4, but the command before it is at tick 5'],
    [{ op: 'close', tick: 2 ** 32 - 1 }, 'commands[1].tick is so late'],
  ])('refuses by name: %#', (command, message) => {
    const first = { tick: 5, op: 'mouseEnter' };
    expect(() => demo([first, { tick: 5, ...command }])).toThrow(message);
  });

  test.each([
    [{ version: 7 }, 'header.version must be a whole number from 2 to 6'],
    [{ seed: -1 }, 'header.seed must be'],
    [{ startTime: null }, 'header.startTime must be'],
    [{ startTime: 2n ** 64n }, 'header.startTime must be'],
    [{ version: 4 }, 'header.tzOffset must be null before version 5, not 3600'],
    [{ markers: [{ name: 'a' }] }, 'header.markers[0].tick is missing'],
    [{ lengthTicks: 2 ** 32 }, 'header.lengthTicks must be'],
  ])('refuses the header %o', (header, message) => {
    expect(() => demo(CLOSE, header)).toThrow(message);
  });

  test('refuses a stream that no reader would take', () => {
    expect(() => demo([])).toThrow('at least one command');
    expect(() => demo([{ tick: 0, op: 'keyText', text: '' }], { version: 5 })).toThrow('version 6');
  });

  test('takes names and hex in any letter case', () => {
    const typed = demo([{ tick: 0, op: 'FILEREAD', ok: true, data: 'AbCd09' }]);
    expect(typed).toEqual(demo([{ tick: 0, op: 'fileRead', ok: true, data: 'abcd09' }]));
  });

  test('warns of edits that look like slips', async () => {
    const commands = [
      { tick: 15, op: 'idle' },
      { tick: 40, op: 'mouseDelta', dx: 1, dy: 2, x: 50, y: 2 },
    ];
    const header = { ...HEADER, startTime: HEADER.startTime * 1000 };
    expect((await dmoFromJson([JSON.stringify({ header, commands })])).warnings).toEqual([
      expect.stringContaining('commands[1] moves the mouse to 1, 2'),
      'header.lengthTicks is 10, but the last command is at tick 40.',
      expect.stringContaining('seconds, not milliseconds'),
    ]);
  });

  test.each(['', 'null', '[]', '[[]]', '{}', '{"header": 1}'])('refuses the JSON %j', (text) =>
    expect(dmoFromJson([text])).rejects.toMatchObject({ code: text ? 'usage' : 'syntax' }),
  );

  test.each([
    ['"seed": 7,', '"seed": 7', 'on line 2'],
    ['"mouseExit"},', '"mouseExit"}', 'on line 6'],
    ['"mouseExit"},', '"mouseExit",', 'on line 6'],
    ['"mouseExit"', '"mouseExit', 'on line 5'],
    ['"mouseExit"', 'mouseExit', 'in the command on line 5'],
    ['"close"}', '"close"},', 'on line 6: no command follows the comma'],
    ['  ],', '  ]', 'on line 8'],
    ['  ],', '  ], "commands": [],', 'on line 7: "commands" is there twice'],
    [/ {2}\],.*/s, '', 'Bad JSON'],
  ])('gives the line where %s is mistyped as %s', (right, wrong, message) => {
    const reader = new DmoReader(demo([{ tick: 0, op: 'mouseExit' }, ...CLOSE]));
    const text = [...dmoJsonLines(reader)].join('\n').replace(right, wrong);
    return expect(dmoFromJson([...text])).rejects.toThrow(message);
  });
});
