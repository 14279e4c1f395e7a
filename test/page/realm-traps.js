// Traps of the same form as in traps.js, for games that run in a worker or a frame.
import { expect } from 'vitest';
import { html, reach } from './support.js';

const typed = (text, condition) => async (page) => {
  await page.keyboard.type(text, { delay: 20 });
  await reach(page, condition);
};

const FRAME_GAME = `var score = 0, coin = Math.random();
  onpointerdown = () => { coin = Math.random(); document.body.append(score += 1); parent.postMessage({ score, coin }, '*'); };`;

export const REALM_TRAPS = [
  {
    name: 'a worker that plays and draws on an OffscreenCanvas',
    files: {
      'game.js': `let x = 0, frames = 0, pen;
        const SPEED = 5;
        const draw = () => { pen.fillRect(x, Math.random() * 40, 20, 20); if (++frames % 5 === 0) postMessage({ frames, moved: x > 0 }); requestAnimationFrame(draw); };
        onmessage = ({ data }) => { if (data.canvas) { pen = data.canvas.getContext('2d'); draw(); } else x += SPEED; };`,
    },
    body: '<canvas id="view"></canvas>',
    script: `var state;
      const canvas = view.transferControlToOffscreen(), worker = new Worker('game.js');
      worker.postMessage({ canvas }, [canvas]);
      worker.onmessage = ({ data }) => { state = data; };
      onkeydown = ({ code }) => worker.postMessage({ code });`,
    play: typed('ab', 'state.moved'),
    shows: (state) => expect(state.frames).toBeGreaterThan(4),
    twin: ['SPEED = 5', 'SPEED = 6', /In the worker \/game.js: The draw calls differ/, 'game.js'],
  },
  {
    name: 'a module worker with a worker of its own, whose messages are not stored',
    // Under automation, Firefox now and then hangs in a worker's `new Worker`, also without retick.
    engine: 'chromium',
    files: {
      'jobs/outer.js': `import { BONUS } from './rules.js';
        const inner = new Worker('inner.js');
        onmessage = ({ data }) => inner.postMessage(data + BONUS);
        inner.onmessage = async ({ data }) => postMessage([data, await (await fetch('level.txt')).text(), 'from'.concat('Worker')]);`,
      'jobs/rules.js': 'export const BONUS = 10;',
      'jobs/inner.js': `importScripts('twice.js'); onmessage = ({ data }) => setTimeout(() => postMessage(twice(data) + Math.random()), 5);`,
      'jobs/twice.js': 'const twice = (n) => 2 * n;',
      'jobs/level.txt': 'caves',
    },
    script: `var state;
      const worker = new Worker('jobs/outer.js', { type: 'module' });
      worker.onmessage = ({ data }) => { state = data; };
      onkeydown = () => worker.postMessage(1);`,
    play: typed('a', 'state'),
    shows(state, file) {
      expect([Math.floor(state[0]), state[1], state[2]]).toEqual([22, 'caves', 'fromWorker']);
      expect(file).not.toMatch(/fromWorker|caves/);
    },
    twins: [
      ['BONUS = 10', 'BONUS = 11', /outer.js: The messages that were sent differ/, 'jobs/rules.js'],
      ['2 * n', '3 * n', /inner.js: The messages that were sent differ/, 'jobs/twice.js'],
    ],
  },
  {
    name: 'a worker whose last task outlasts the message that ends the play',
    files: {
      'slow.js': `onmessage = () => { postMessage(1); for (const end = performance.now() + 150; performance.now() < end; ); Math.random(); };`,
    },
    script: `var state;
      const worker = new Worker('slow.js');
      worker.onmessage = ({ data }) => { state = data; };
      onkeydown = () => worker.postMessage(0);`,
    play: async (page) => {
      await page.keyboard.press('a');
      await reach(page, 'state');
    },
    shows: (state) => expect(state).toBe(1),
    twin: ['Math.random();', '', /In the worker \/slow.js: The random generator/, 'slow.js'],
  },
  {
    name: 'workers from a blob that talk through a port, and are ended',
    script: `var state;
      const start = (code) => { const url = URL.createObjectURL(new Blob([code])), worker = new Worker(url); URL.revokeObjectURL(url); return worker; };
      const asker = start('onmessage = ({ ports: [port] }) => { port.onmessage = ({ data }) => data < 9 ? port.postMessage(data) : (postMessage(data), close()); port.postMessage(0); }');
      const adder = start('onmessage = ({ ports: [port] }) => { port.onmessage = ({ data }) => port.postMessage(data + 3); }');
      asker.onmessage = ({ data }) => { adder.terminate(); state = data; };
      onkeydown = () => { const { port1, port2 } = new MessageChannel(); asker.postMessage(0, [port1]); adder.postMessage(0, [port2]); };`,
    play: typed('a', 'state'),
    shows: (state) => expect(state).toBe(9),
    twin: ['data + 3', 'data + 4', /In the worker a blob: URL: The messages that were sent differ/],
  },
  {
    name: 'a game in a frame, as on a portal',
    files: { 'game.html': html('Play', FRAME_GAME) },
    body: '<iframe src="game.html" style="position:fixed;inset:0"></iframe>',
    script:
      'var state; onmessage = ({ data, source }) => { state = [data.score, data.coin === frames[0].coin, source === frames[0]]; };',
    async play(page) {
      for (let i = 0; i < 3; i++) await page.mouse.click(40, 40);
      await reach(page, 'state[0] === 3');
    },
    shows: (state) => expect(state).toEqual([3, true, true]),
    twin: ['score += 1', 'score += 2', /DOM text differs.*of iframe 1/, 'game.html'],
  },
  {
    name: 'a frame that is inserted, called, and taken out again',
    files: {
      'level.html': html(
        '',
        'var ticks = 0, roll = () => Math.random() * 6; setInterval(() => parent.heard(++ticks), 10);',
      ),
    },
    script: `var state, frame, rolls = [];
      var heard = (ticks) => { rolls.push(frame.contentWindow.roll()); if (ticks === 3) { frame.remove(); state = rolls; } };
      onkeydown = () => { frame = Object.assign(document.createElement('iframe'), { src: 'level.html' }); document.body.append(frame); };`,
    play: typed('a', 'state'),
    shows: (state) => expect(new Set(state).size).toBe(3),
    twin: ['* 6', '* 8', /watched value differs/, 'level.html'],
  },
  {
    name: 'a frame that is given another page',
    files: {
      'one.html': html('', 'parent.state.push(Math.random());'),
      'two.html': html('', 'parent.state.push(performance.now() < 1, "two");'),
    },
    body: '<script>var state = [];</script><iframe id="stage" src="one.html"></iframe>',
    script: `onkeydown = () => { stage.src = 'two.html'; };`,
    play: typed('a', 'state.length === 3'),
    shows: (state) => expect(state).toEqual([expect.any(Number), true, 'two']),
    twin: ['"two"', '"three"', /watched value differs/, 'two.html'],
  },
  {
    name: 'threads that need cross-origin isolation',
    script: `var state;
      onkeydown = () => { const cells = new Int32Array(new SharedArrayBuffer(8)); Atomics.add(cells, 0, 4); state = [crossOriginIsolated, cells[0]]; };`,
    play: typed('a', 'state'),
    shows: (state) => expect(state).toEqual([true, 4]),
    twin: ['cells, 0, 4', 'cells, 0, 5', /watched value differs/],
  },
];
