// Traps of the same form as in traps.js, each of which stands for a game engine's build.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { expect } from 'vitest';
import { ROOT } from '../support/cli.js';
import { reach } from './support.js';

const program = (vertex, fragment) => `
  const gl = view.getContext('webgl2'), program = gl.createProgram();
  for (const [type, source] of [[gl.VERTEX_SHADER, '${vertex}'], [gl.FRAGMENT_SHADER, 'precision mediump float; ${fragment}']]) {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, '#version 300 es\\n' + source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);`;

const pressed = (condition) => async (page) => {
  await page.keyboard.press('a');
  await reach(page, condition);
};

const library = (path) => readFileSync(join(ROOT, 'node_modules', path));

export const ENGINE_TRAPS = [
  {
    name: 'saves kept with idb and Dexie',
    files: { 'idb.js': library('idb/build/umd.js'), 'dexie.js': library('dexie/dist/dexie.js') },
    body: '<script src="idb.js"></script><script src="dexie.js"></script>',
    script: `var state;
      onkeydown = async () => {
        const slots = await idb.openDB('slots', 1, { upgrade: (db) => db.createObjectStore('all') });
        for (const n of [1, 2, 3]) await slots.put('all', n, n);
        const seen = [];
        let cursor = await slots.transaction('all').store.openCursor();
        for (; cursor; cursor = await cursor.continue()) seen.push(cursor.value * 10);
        const scores = new Dexie('scores');
        scores.version(1).stores({ all: '++id,n' });
        await scores.all.bulkAdd([{ n: 1 }, { n: 2 }, { n: 3 }]);
        state = [seen, await scores.all.filter(({ n }) => n < 3).count()];
      };`,
    play: pressed('state'),
    shows: (state) => expect(state).toEqual([[10, 20, 30], 2]),
    warns: /WeakRef/,
    twin: ['n < 3', 'n < 2', /watched value differs/],
  },
  {
    name: 'a record with a Blob in it, whose keys are listed',
    script: `var state;
      const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
      onkeydown = async () => {
        const opening = indexedDB.open('shots');
        opening.onupgradeneeded = () => opening.result.createObjectStore('all');
        const db = await done(opening), all = () => db.transaction('all', 'readwrite').objectStore('all');
        await done(all().put({ level: 3, shot: new Blob(['x']) }, 1));
        const saved = await done(all().get(1));
        state = [Object.keys(saved), { ...saved }.level * 1];
      };`,
    play: pressed('state'),
    shows: (state) => expect(state).toEqual([['level', 'shot'], 3]),
    warns: /A Blob from .* is not stored/,
    twin: ['level * 1', 'level * 2', /watched value differs/],
  },
  {
    name: 'rarer ways to use events, responses, text sizes and tasks',
    files: { 'data.txt': '0123456789' },
    script: `var state;
      onkeydown = async (event) => {
        Event.prototype.preventDefault.call(event);
        const seen = [event.defaultPrevented];
        seen.push(typeof document.createElement('canvas').getContext('2d').measureText('a').alphabeticBaseline);
        const response = await fetch('data.txt'), copy = response.clone();
        seen.push(copy.url.endsWith('/data.txt'), copy.headers.get('content-length'), copy.type, copy.redirected);
        seen.push((await response.body.getReader({ mode: 'byob' }).read(new Uint8Array(4))).value.length);
        const stop = new AbortController(), task = scheduler.postTask(() => 'ran', { signal: stop.signal });
        stop.abort();
        state = [...seen, await task.catch(({ name }) => name)];
      };`,
    play: pressed('state'),
    shows: (state) =>
      expect(state).toEqual([true, 'number', true, '10', 'basic', false, 4, 'AbortError']),
    twin: ['Uint8Array(4)', 'Uint8Array(5)', /watched value differs/],
  },
  {
    name: 'locks, task priorities, storage events, folders, animations and file readers',
    script: `var state;
      onkeydown = async () => {
        const seen = [await navigator.locks.request('save', async () => 6 * 7)];
        await Promise.all(['background', 'user-blocking'].map((priority) => scheduler.postTask(() => seen.push(priority), { priority })));
        seen.push(new StorageEvent('storage', { storageArea: localStorage }).storageArea === localStorage);
        const folder = await navigator.storage.getDirectory();
        await folder.getFileHandle('slot', { create: true });
        for await (const name of folder.keys()) seen.push(name);
        const fade = document.body.animate([{ opacity: 1 }, { opacity: 0.9 }], 30);
        seen.push(document.getAnimations().includes(fade), (await fade.finished) === fade);
        const reader = new FileReader();
        reader.onload = () => { state = [...seen, reader.result]; };
        reader.readAsText(new Blob(['text']));
      };`,
    play: pressed('state'),
    shows: (state) =>
      expect(state).toEqual([42, 'user-blocking', 'background', true, 'slot', true, true, 'text']),
    twin: ["['text']", "['other']", /watched value differs/],
  },
  {
    name: 'events that come at once, even while the page loads',
    files: { 'data.txt': 'data' },
    body: '<form id="form"><input type="submit" id="go"></form>',
    script: `var state, seen = [performance.now() > 0];
      form.onsubmit = (event) => { event.preventDefault(); seen.push('submit'); };
      go.click();
      seen.push('clicked');
      onkeydown = () => {
        const request = new XMLHttpRequest();
        request.onreadystatechange = () => request.readyState === 2 && (request.abort(), (state = seen));
        request.onabort = () => seen.push(state ? 'late' : request.readyState);
        request.open('GET', 'data.txt');
        request.send();
      };`,
    play: pressed('state'),
    shows: (state) => expect(state).toEqual([true, 'submit', 'clicked', 4]),
    twin: ["push('submit')", "push('other')", /watched value differs/],
  },
  {
    name: 'an element that left the page, and a storage area, are handed back as they are',
    files: { 'other.html': '<script>sessionStorage.level = 2</script>' },
    body: '<div id="box" style="height:5px"></div>',
    script: `var state = [], kept = box;
      onstorage = ({ storageArea }) => state.push(storageArea === sessionStorage);
      new ResizeObserver(([{ target }]) => {
        state.push(target === kept);
        if (kept.isConnected) kept.remove();
        else document.body.append(Object.assign(document.createElement('iframe'), { src: 'other.html' }));
      }).observe(kept);`,
    play: pressed('state.length === 3'),
    shows: (state) => expect(state).toEqual([true, true, true]),
    twin: ['=== sessionStorage', '=== localStorage', /watched value differs/],
  },
  {
    name: 'a request that ends while the page loads, and so has its events late',
    files: { 'scene.json': '{}', 'part.js': '' },
    script: `var state = [];
      const request = new XMLHttpRequest();
      request.onreadystatechange = () => state.push(request.readyState * 1);
      request.open('GET', 'scene.json');
      request.send();
      // These keep the page loading until the request has ended.
      for (let i = 0; i < 30; i++) document.write('<script src="part.js?' + i + '"><\\/script>');`,
    play: pressed('state.includes(4)'),
    shows: (state) => expect(state).toEqual([1, 2, 3, 4]),
    twin: ['* 1', '* 2', /watched value differs/],
  },
  {
    name: "features that an engine tries, of a worker, a canvas and sound's listener",
    script: `var state;
      onkeydown = () => {
        let hasModules = false;
        try { new Worker('blob://', { get type() { hasModules = true; } }); } catch {}
        const { listener } = new AudioContext();
        if (listener.positionX) listener.positionX.setValueAtTime(1, 0);
        state = [hasModules, 'toBlob' in new OffscreenCanvas(1, 1), 'positionX' in listener];
      };`,
    play: pressed('state'),
    shows: (state) => expect(state).toEqual([true, false, true]),
    twin: ["'toBlob'", "'convertToBlob'", /watched value differs/],
  },
  {
    name: 'a vertex buffer with holes, whose NaNs each engine spells in its own way',
    body: '<canvas id="view"></canvas>',
    script: `var state;
      onkeydown = () => {
        const gl = view.getContext('webgl'), corners = [0.5, , 1.5];
        gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
        const words = new Uint32Array(new Float32Array(corners).buffer);
        words[1] = 'fileName' in new Error() ? 0x7fc00000 : 0xfff7ffff;
        gl.bufferData(gl.ARRAY_BUFFER, words.buffer, gl.STATIC_DRAW);
        state = words.length;
      };`,
    play: pressed('state'),
    shows: (state) => expect(state).toBe(3),
    twin: ['1.5]', '2.5]', /draw calls differ/],
  },
  {
    name: 'a resize observer, which is called before the paint',
    body: '<div id="box" style="height:5px"></div>',
    script: `var state, order = [];
      onkeydown = () => requestAnimationFrame(() => {
        const observer = new ResizeObserver(async () => { observer.disconnect(); await 0; order.push('observer'); });
        observer.observe(box);
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => { state = [...order, 'painted']; };
        port2.postMessage(0);
      });`,
    play: pressed('state'),
    shows: (state) => expect(state).toEqual(['observer', 'painted']),
    twin: ["push('observer')", "push('other')", /watched value differs/],
  },
  {
    name: 'a save folder that is named after the address',
    files: { 'where.js': 'globalThis.moduleUrl = import.meta.url;' },
    body: '<script type="module" src="where.js"></script><a id="link" href="next.html"></a>',
    script: `var state;
      onkeydown = () => {
        const { host } = window.location, { location: renamed } = { location };
        state = [document.URL, host, renamed.origin, origin, link.href, moduleUrl, String(location), self['location']?.port];
      };`,
    play: pressed('state'),
    shows(state) {
      for (const each of state) expect(each).toContain(state.at(-1));
    },
    twin: ['link.href', 'link.pathname', /watched value differs/],
  },
  {
    name: 'a Temporal date, formatted by Intl',
    script: `var state;
      onkeydown = () => (state = new Intl.DateTimeFormat('en-US').format(Temporal.PlainDate.from('2020-01-02')));`,
    play: pressed('state'),
    shows: (state) => expect(state).toBe('1/2/2020'),
    twin: ['01-02', '01-03', /2020-01-03|watched value differs/],
  },
  {
    name: 'a uniform that only one driver drops',
    body: '<canvas id="view"></canvas>',
    script: `var state = 0; ${program(
      'uniform float unused; in float spare; out float v; void main() { v = unused + spare; gl_Position = vec4(0, 0, 0, 1); }',
      'in float v; out vec4 c; void main() { c = vec4(1); }',
    )}
      onkeydown = () => {
        const where = gl.getUniformLocation(program, 'unused');
        if (where) gl.uniform1f(where, 1);
        state = 1 + Boolean(where) + 2 * (gl.getAttribLocation(program, 'spare') >= 0);
        gl.drawArrays(gl.POINTS, 0, 1);
      };`,
    play: pressed('state > 0'),
    shows: (state) => expect(state).toBeGreaterThan(0),
    twin: ['POINTS, 0, 1', 'POINTS, 0, 2', /draw calls differ/],
  },
  {
    name: 'uniforms and blocks that each driver numbers in its own way',
    body: '<canvas id="view"></canvas>',
    script: `var state = []; ${program(
      'layout(std140) uniform V { vec4 pad; vec4 at; }; void main() { gl_Position = at + pad; }',
      'uniform sampler2D map; layout(std140) uniform F { vec4 tint; }; out vec4 c; void main() { c = tint * texture(map, vec2(0)); }',
    )}
      onkeydown = () => {
        for (let i = 0; i < gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS); i++) {
          if (gl.getActiveUniform(program, i).name === 'at') state.push(gl.getActiveUniforms(program, [i], gl.UNIFORM_OFFSET)[0]);
        }
        state.push(gl.getUniformBlockIndex(program, 'F'));
        gl.uniformBlockBinding(program, state[1], 3);
      };`,
    play: pressed('state.length === 2'),
    shows: ([offset]) => expect(offset).toBe(16),
    twin: ["=== 'at'", "=== 'pad'", /draw calls differ/],
  },
  {
    name: 'members of navigator that only one browser has',
    script: `var state = [];
      navigator.xr?.addEventListener('devicechange', () => {});
      onkeydown = () => state.push(Boolean(navigator.xr), 'virtualKeyboard' in navigator, 'taintEnabled' in navigator);`,
    play: pressed('state.length === 3'),
    shows: (state) => expect(state).toEqual([true, true, false]),
    twin: ["'taintEnabled'", "'language'", /watched value differs/],
  },
  {
    name: 'a verdict that shows only as a class or an attribute',
    body: '<p id="row"></p>',
    script: `onkeydown = ({ key }) => {
      const tile = row.appendChild(document.createElement('b'));
      tile.className = 'crane'.includes(key) ? 'hit' : 'miss';
      tile.dataset.worth = 5;
      tile.title = location.origin;
    };`,
    async play(page) {
      await pressed('row.firstChild')(page);
      // As an extension does.
      await page.evaluate('new Promise(requestAnimationFrame)');
      await page.evaluate('row.dataset.passwordManager = 1');
      await pressed('row.children[1]')(page);
    },
    shows: (_, stored) => expect(stored.match(/"attributes"/g)).toHaveLength(3),
    twins: [
      ["'crane'", "'moist'", /classes or attributes, differ.*keydown/],
      ['worth = 5', 'worth = 6', /classes or attributes, differ/],
    ],
  },
  {
    name: 'a compressed build, and a file that the game inflates itself',
    files: {
      'engine.js.gz': gzipSync('var cube = (n) => n ** 3;'),
      'plugin.js.br': brotliCompressSync('var bonus = 1;'),
      'pack.data.br': brotliCompressSync('four'),
      'own/game.wasm.gz': gzipSync('[]'),
    },
    body: '<script src="engine.js.gz"></script><script src="plugin.js"></script>',
    script: `var state = [cube(2) + bonus];
      const first = async (url) => new Uint8Array(await (await fetch(url)).arrayBuffer())[0];
      onkeydown = async () => state.push(await first('pack.data.br'), await first('own/game.wasm.gz'));`,
    play: pressed('state.length === 3'),
    shows: (state) => expect(state).toEqual([9, 'f'.charCodeAt(0), 0x1f]),
    twin: ['cube(2)', 'cube(3)', /watched value differs/],
  },
  {
    name: 'a range that a Request asks for',
    files: { 'pack.bin': '0123456789' },
    script: `var state;
      onkeydown = async () => {
        const response = await fetch(new Request('pack.bin', { headers: { Range: 'bytes=2-4' } }));
        state = await response.text();
      };`,
    play: pressed('state'),
    shows: (state) => expect(state).toBe('234'),
    twin: ['2-4', '2-5', /watched value differs/],
  },
];
