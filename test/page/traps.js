// Small pages, each built around one way in which a replay of a web game can go wrong. `twin` is a
// change of rule that the replay must catch, and `shows` is the proof that play happened.
import { expect } from 'vitest';
import { PIXEL, reach } from './support.js';

const EMPTY_MODULE = Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0);

function silence() {
  const header = Buffer.from('RIFF....WAVEfmt ....................data....', 'latin1');
  const fields = [
    [4, 836],
    [16, 16],
    [20, 0x10001],
    [24, 8000],
    [28, 8000],
    [32, 0x80001],
    [40, 800],
  ];
  for (const [offset, value] of fields) header.writeUInt32LE(value, offset);
  return Buffer.concat([header, Buffer.alloc(800, 128)]);
}

const until = (condition) => (page) => reach(page, condition);

export const TRAPS = [
  {
    name: 'random numbers, from Math and from crypto',
    script: `var state = [];
      setInterval(() => state.length < 9 && state.push(Math.random() * 6, crypto.getRandomValues(new Uint32Array(1))[0], crypto.randomUUID()), 5);`,
    play: until('state.length === 9'),
    shows: (state) => expect(new Set(state).size).toBe(9),
    twin: [
      'Math.random() * 6',
      'Math.random() * Math.random()',
      /random generator's position.*timer callback 1/,
    ],
  },
  {
    name: 'legacy key fields, on the element that had the focus',
    body: '<div id="pad" tabindex="0"></div>',
    script: `var state = [];
      pad.focus();
      for (const type of ['keydown', 'keypress']) {
        document.addEventListener(type, (e) => state.push([e.keyCode, e.which, e.charCode, e.target.id, e.isTrusted, e instanceof KeyboardEvent]));
      }`,
    play: (page) => page.keyboard.press('a'),
    shows: (state) =>
      expect(state).toEqual([
        [65, 65, 0, 'pad', true, true],
        [97, 97, 97, 'pad', true, true],
      ]),
    twin: ['e.keyCode,', 'e.keyCode + 1,', /watched value differs.*keydown listener 1/],
  },
  {
    name: 'one recorded clock, in the recorded time zone',
    script: `var state = { frames: 0, sum: 0, zone: new Date().getTimezoneOffset(), hour: new Date().toLocaleTimeString() };
      requestAnimationFrame(function frame(time) {
        state.sum += time + performance.now() + (Date.now() % 1000);
        if (++state.frames < 10) requestAnimationFrame(frame);
      });`,
    play: until('state.frames === 10'),
    shows: (state) => expect(state).toMatchObject({ frames: 10, zone: -330 }),
    twin: ['% 1000', '% 1000 + 1', /watched value differs.*frame callback 1/],
  },
  {
    name: 'layout reads, also of an element that CSS moves, and prefixed CSS events',
    body: `<style>@keyframes slide { to { left: 300px } } #box { position: absolute; left: 0; width: 50vw; animation: slide 150ms }</style><div id="box">x</div>`,
    script: `var state = { size: [innerWidth, box.offsetWidth, getComputedStyle(box).width, matchMedia('(max-width: 700px)').matches], lefts: [] };
      const timer = setInterval(() => state.lefts.push(box.getBoundingClientRect().left), 10);
      box.addEventListener('webkitAnimationEnd', (e) => { clearInterval(timer); state.ended = e.animationName; });
      onclick = (e) => { state.click = [e.pageX, e.offsetY, document.elementFromPoint(5, 5).tagName]; };`,
    play: async (page) => {
      await reach(page, 'state.ended');
      await page.mouse.click(400, 300);
    },
    shows: (state) =>
      expect(state).toMatchObject({
        size: [640, 320, '320px', true],
        ended: 'slide',
        click: [400, 300, 'HTML'],
      }),
    twin: [', 10);', ', 12);', /timers or their delays differ/],
  },
  {
    name: 'microtasks between listeners, and a promise of the browser in a listener',
    script: `var state = [];
      addEventListener('keydown', (e) => {
        state.push('first');
        e.note = 'kept';
        Promise.resolve().then(() => state.push('microtask'));
        new AudioContext().suspend().then(() => state.push('audio'));
      });
      addEventListener('keydown', (e) => { state.push('second ' + e.note); e.stopImmediatePropagation(); }, { once: true });
      addEventListener('keydown', () => state.push('stopped'));`,
    play: async (page) => {
      await page.keyboard.press('a');
      await reach(page, 'state.length === 4');
    },
    shows: (state) => expect(state).toEqual(['first', 'microtask', 'second kept', 'audio']),
    twin: ["Promise.resolve().then(() => state.push('microtask'))", '', /watched value differs/],
  },
  {
    name: 'loads that end in any order, with their early state hidden',
    files: {
      'dot.png': PIXEL,
      'level.json': '{"rooms":3}',
      'empty.wasm': EMPTY_MODULE,
      'hush.wav': silence(),
      'late.js': 'note("script")',
    },
    script: `var state = [];
      const note = (what) => state.push([what, Math.random(), image.complete, image.width]);
      const image = new Image();
      image.onload = () => { note('image'); document.head.append(Object.assign(document.createElement('script'), { src: 'late.js' })); };
      image.src = 'dot.png';
      note('start');
      fetch('level.json').then((r) => r.json()).then((level) => note('fetch ' + level.rooms));
      fetch('none.json').then((r) => note('fetch ' + r.status));
      WebAssembly.instantiateStreaming(fetch('empty.wasm')).then(() => note('wasm'));
      document.fonts.ready.then(() => note('fonts'));
      const request = new XMLHttpRequest();
      request.open('GET', 'hush.wav');
      request.responseType = 'arraybuffer';
      request.onload = () => new AudioContext().decodeAudioData(request.response, (sound) => note('sound ' + sound.duration.toFixed(1)));
      request.send();`,
    play: until('state.length === 8'),
    shows: (state, file) => {
      const notes = state.map(([what]) => what).sort();
      expect(notes).toEqual([
        'fetch 3',
        'fetch 404',
        'fonts',
        'image',
        'script',
        'sound 0.1',
        'start',
        'wasm',
      ]);
      expect(file).not.toContain('rooms');
    },
    twin: ['level.rooms', 'level.rooms + 1', /watched value differs/],
  },
  {
    name: 'Math, ** and a random comparator',
    script: `var state = { sum: 0, deck: [...Array(12).keys()], steps: 0 };
      setInterval(() => {
        if (state.steps === 5) return;
        state.steps++;
        for (let i = 1; i < 200; i++) state.sum += Math.sin(i * state.sum) + Math.hypot(i, 0.3) + Math.exp(i / 99) + (i / 7) ** 1.7;
        state.deck.sort(() => Math.random() - 0.5);
      }, 5);`,
    play: until('state.steps === 5'),
    shows: (state) => expect(state.deck).not.toEqual([...Array(12).keys()]),
    twin: ['** 1.7', '** 1.7000001', /watched value differs/],
  },
  {
    name: 'storage, by method and by property, and cookies',
    before: (page) =>
      page.evaluateOnNewDocument(() => {
        Object.assign(localStorage, { best: '41', name: 'Ada', diary: 'private words' });
        sessionStorage.level = '3';
        // biome-ignore lint/suspicious/noDocumentCookie: the page under test reads it this way
        document.cookie = 'coins=7';
      }),
    script: `localStorage.best = Number(localStorage.best) + 1;
      localStorage.setItem('fresh', 'yes');
      var state = [localStorage.getItem('best'), localStorage.name, 'fresh' in localStorage, sessionStorage.getItem('level'), document.cookie, localStorage.getItem('none')];`,
    play: async (page) => expect(await page.evaluate(() => localStorage.best)).toBe('42'),
    shows: (state, file) => {
      expect(state).toEqual(['42', 'Ada', true, '3', 'coins=7', null]);
      expect(file).not.toMatch(/diary|private/);
    },
    twin: ['+ 1', '+ 2', /watched value differs/],
  },
  {
    name: 'a frame limiter that spins on the clock',
    script: `var state = [];
      requestAnimationFrame(function frame() {
        let spins = 0;
        for (const end = performance.now() + 4; performance.now() < end; ) spins++;
        if (state.push(spins) < 5) requestAnimationFrame(frame);
      });`,
    play: until('state.length === 5'),
    shows: (state) => expect(Math.min(...state)).toBeGreaterThan(2000),
    twin: ['+ 4', '+ 5', /watched value differs/],
  },
  {
    name: 'browser sniffing, measured text and pixels that are read back',
    script: `const pen = document.createElement('canvas').getContext('2d');
      pen.font = '17px serif';
      pen.arc(5, 5, 4.3, 0, 7);
      pen.fill();
      var state = { particles: window.chrome ? 50 : 10, gecko: 'mozInnerScreenX' in window || 'MozAppearance' in document.body.style, vendor: navigator.vendor,
        brands: navigator.userAgentData.brands.length, ogg: new Audio().canPlayType('audio/ogg'), memory: performance.memory,
        width: pen.measureText('Score 100').width, pixels: [...pen.getImageData(0, 0, 4, 4).data] };`,
    shows: (state) =>
      expect(state).toMatchObject({
        particles: 50,
        gecko: false,
        vendor: 'Google Inc.',
        memory: undefined,
      }),
    twin: ['4.3', '4.4', /draw calls differ in the task "the loading of the page"/],
  },
  {
    name: 'messages from a worker, a channel and the window',
    files: {
      'worker.js':
        'postMessage(Math.random()); createImageBitmap(new ImageData(3, 2)).then((bitmap) => postMessage({ bitmap }));',
    },
    script: `var state = {};
      new Worker('worker.js').onmessage = ({ data }) => { if (data.bitmap) state.bitmap = data.bitmap.width; else state.luck = data; };
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = ({ data }) => { state.turns = data; if (data < 20) port2.postMessage(data + 1); };
      port2.postMessage(1);
      onmessage = (e) => { state.own = e.source === window && e.data; };
      postMessage('hello', '*');`,
    play: until('state.bitmap && state.own && state.turns === 20'),
    shows: (state) =>
      expect(state).toEqual({ bitmap: 3, luck: expect.any(Number), turns: 20, own: 'hello' }),

    twin: ['state.turns = data', 'state.turns = -data', /watched value differs.*message listener/],
  },
  {
    name: 'the audio clock, and a play() that the browser may refuse',
    files: { 'hush.wav': silence() },
    script: `var state = { times: [] };
      const sound = new Audio('hush.wav');
      onkeydown = () => {
        const context = new AudioContext();
        sound.onended = () => { state.ended = sound.currentTime; state.times.push(context.currentTime, context.state); };
        sound.play().then(() => { state.played = true; });
      };`,
    play: async (page) => {
      await page.keyboard.press('a');
      await reach(page, 'state.ended && state.played');
    },
    shows: (state) => expect(state.ended).toBeCloseTo(0.1),
    twin: ['state.played = true', 'state.played = 1', /watched value differs.*play promise/],
  },
  {
    name: 'inline handlers, text fields and a checkbox',
    body: `<form onsubmit="state.push(who.value, sure.checked, new FormData(this).get('who')); return false">
      <input id="who" name="who"><input id="sure" type="checkbox" onchange="state.push('ticked')"></form><div id="later"></div>
      <a href="javascript:state.push('né' + 7 % 4)">Link</a><body onresize="state.push('resized')">`,
    script: `var state = [];
      document.body.onload = () => { later.innerHTML = '<button onclick="state.push(this.textContent, event.type)">Go</button>'; };`,
    play: async (page) => {
      await page.click('#sure');
      await page.type('#who', 'Ada\n');
      await page.click('button');
      await page.click('a');
      await reach(page, 'state.length === 7');
      await page.setViewport({ width: 500, height: 400 });
      await reach(page, 'state.length === 8');
    },
    shows: (state) =>
      expect(state).toEqual(['ticked', 'Ada', true, 'Ada', 'Go', 'click', 'né3', 'resized']),
    twin: ['>Go<', '>Run<', /differs.*load listener/],
  },
  {
    name: 'what is ticked, chosen and pointed at, and a form that the game submits',
    body: `<form id="menu"><input type="radio" name="level" id="easy" value="e" checked><input type="radio" name="level" id="hard" value="h">
      <select id="ship"><option>Dart<option>Barge</select><input id="who" required><button id="send" hidden></button></form><p id="go">Go</p>`,
    script: `var state = [];
      go.onclick = () => {
        state.push(document.querySelector(':checked').id, menu.level.value, ship.selectedOptions[0].text, go.matches(':hover'));
        send.click();
      };
      menu.onsubmit = (e) => { e.preventDefault(); state.push('sent'); };`,
    play: async (page) => {
      await page.click('#hard');
      await page.select('#ship', 'Barge');
      await page.type('#who', 'A');
      await page.click('#go');
    },
    shows: (state) => expect(state).toEqual(['hard', 'h', 'Barge', true, 'sent']),
    twin: ['send.click()', '', /read field|watched value differs/],
  },
  {
    name: "a copy of an event, a message's origin and a link to a hash, in a closed shadow root",
    body: '<div id="host"></div>',
    script: `var state = [];
      const root = host.attachShadow({ mode: 'closed' });
      root.innerHTML = '<p><a id="door" href="#cave" onclick="state.push(1)">Enter the cave</a></p><b>Out</b>';
      root.firstChild.onclick = (e) => { state.push(e.target.id); root.lastChild.textContent = 'In'; };
      addEventListener('copy', (e) => state.push(e.key, e.timeStamp));
      onkeydown = (e) => { dispatchEvent(new KeyboardEvent('copy', e)); postMessage(location.hash, '*'); };
      onmessage = (e) => { if (e.origin === location.origin) state.push(e.data); };`,
    play: async (page) => {
      await page.mouse.click(30, 24);
      await reach(page, 'location.hash');
      await page.keyboard.press('a');
      await reach(page, 'state.length === 5');
    },
    shows: (state) => expect(state).toEqual([1, 'door', 'a', expect.any(Number), '#cave']),
    twin: ["'In'", "'Inside'", /DOM text differs/],
  },
  {
    name: "images that never load, a path's text and a texture's pixels",
    files: { 'dot.png': PIXEL },
    body: '<template id="card"><img></template><div id="pile" hidden></div>',
    script: `var state = 0;
      const [pen, gl] = ['2d', 'webgl'].map((type) => document.createElement('canvas').getContext(type));
      card.content.firstChild.src = 'dot.png?card';
      pile.append(Object.assign(new Image(), { src: 'dot.png?pile', loading: 'lazy' }));
      Object.assign(new Image(), { src: 'dot.png?dropped' }).removeAttribute('src');
      onkeydown = () => {
        pen.fill(new Path2D('M0 0 L9 9 H0'));
        gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
        gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 1, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, Uint8Array.of(1, 2, 3, 4));
        state++;
      };`,
    play: (page) => page.keyboard.press('a'),
    shows: (state) => expect(state).toBe(1),
    twins: [
      ['L9 9', 'L9 8', /draw calls differ/],
      ['3, 4)', '3, 5)', /draw calls differ/],
    ],
  },
  {
    name: 'touch, pointer capture and pointer lock',
    before: (page) => page.setViewport({ width: 640, height: 480, hasTouch: true }),
    body: '<canvas id="field"></canvas>',
    script: `var state = { touchy: 'ontouchstart' in window };
      field.ontouchstart = (e) => { state.touch = [...e.touches].map((touch) => [touch.clientX, touch.target.id]); e.preventDefault(); };
      field.onpointerdown = (e) => { field.setPointerCapture(e.pointerId); state.captured = field.hasPointerCapture(e.pointerId); };
      field.onclick = () => field.requestPointerLock()?.catch(() => {});
      document.onpointerlockchange = document.onpointerlockerror = (e) => { state.lock = [e.type, document.pointerLockElement?.id]; };`,
    play: async (page) => {
      await page.touchscreen.tap(30, 40);
      await page.mouse.click(50, 50);
      await reach(page, 'state.lock');
    },
    shows: (state) =>
      expect(state).toMatchObject({ touchy: true, touch: [[30, 'field']], captured: true }),
    twin: ['touch.clientX', '-touch.clientX', /watched value differs.*touchstart listener/],
  },
  {
    name: 'a gamepad',
    before: (page) =>
      page.evaluateOnNewDocument(() => {
        window.pad = {
          id: 'pad',
          mapping: 'standard',
          axes: [0, 0],
          buttons: [{ pressed: false, value: 0 }],
        };
        Navigator.prototype.getGamepads = () => [null, window.pad];
      }),
    script: `var state = { x: 0, shots: 0 };
      setInterval(() => {
        const { axes, buttons } = navigator.getGamepads()[1];
        if (buttons[0].pressed) state = { x: axes[0], shots: 1 };
      }, 5);`,
    play: async (page) => {
      await page.evaluate(() =>
        Object.assign(pad, { axes: [-0.5, 0], buttons: [{ pressed: true, value: 1 }] }),
      );
      await reach(page, 'state.shots');
    },
    shows: (state) => expect(state).toEqual({ x: -0.5, shots: 1 }),
    twin: ['axes[0]', 'axes[1]', /watched value differs/],
  },
  {
    name: 'resizing, observers and idle time',
    body: '<div id="bar">x</div>',
    script: `var state = { widths: [] };
      new ResizeObserver(([entry]) => state.widths.push(entry.contentRect.width)).observe(bar);
      new IntersectionObserver((entries) => entries.forEach((entry) => { state.seen = entry.isIntersecting && entry.target.id; })).observe(bar);
      requestIdleCallback((deadline) => { state.idle = deadline.timeRemaining() >= 0; }, { timeout: 50 });
      onresize = () => { state.inner = innerWidth; };`,
    play: async (page) => {
      await reach(page, 'state.widths.length && state.seen && state.idle');
      await page.setViewport({ width: 500, height: 400 });
      await reach(page, 'state.widths.length === 2 && state.inner === 500');
    },
    shows: (state) =>
      expect(state).toEqual({ widths: [624, 484], seen: 'bar', idle: true, inner: 500 }),
    twin: [
      'state.inner = innerWidth',
      'state.inner = 500',
      /read layout "innerWidth", and now it did not/,
    ],
  },
  {
    name: 'import(), of a module that waits at its top level',
    files: {
      'slow.js':
        'state.push("runs"); await new Promise((wake) => setTimeout(wake, 20)); export const luck = Math.random() ** 2;',
      'quick.js': 'export default 7;',
    },
    script: `var state = [];
      import('./slow.js').then(({ luck }) => state.push(luck < 1));
      setTimeout(async () => state.push((await import('./quick.js')).default), 1);`,
    play: until('state.length === 3'),
    shows: (state) => expect(new Set(state)).toEqual(new Set(['runs', true, 7])),
    twin: ['luck < 1', 'luck > 1', /watched value differs.*import promise/],
  },
  {
    name: 'errors from drawing and from sound, which the game catches',
    script: `var state = [];
      const attempt = (run) => { try { run(); } catch (error) { state.push(error.name); } };
      attempt(() => document.createElement('canvas').getContext('2d').drawImage(undefined, 0, 0));
      attempt(() => new AudioContext().createBufferSource().stop());`,
    shows: (state) => expect(state).toEqual(['TypeError', 'InvalidStateError']),
    twin: ['state.push', 'state.unshift', /watched value differs/],
  },
  {
    name: 'elements that are moved by their style, and a change that blur() fires',
    body: '<input id="field"><p id="bird">x</p>',
    script: `var state = [];
      field.onchange = () => state.push(field.value);
      field.onkeyup = () => { bird.style.top = 0.1 + 0.2 + 'px'; field.blur(); };`,
    play: async (page) => {
      await page.type('#field', 'a');
      await reach(page, 'state.length');
    },
    shows: (state) => expect(state).toEqual(['a']),
    twin: ['0.1 + 0.2', '0.3', /draw calls differ in the task "keyup listener 1"/],
  },
  {
    name: 'numbers that are read back from a style, a context and the matrix of an SVG',
    body: '<svg id="map" width="50%" viewBox="0 0 97 97"></svg><p id="bird" style="left: 0px">x</p>',
    script: `var state;
      const pen = document.createElement('canvas').getContext('2d');
      map.onclick = (e) => {
        for (let i = 0; i < 500; i++) bird.style.left = parseFloat(bird.style.left) + Math.random() + 'px';
        pen.globalAlpha = 0.3;
        const { x } = new DOMPoint(e.clientX, e.clientY).matrixTransform(map.getScreenCTM().inverse());
        state = { left: parseFloat(bird.style.left), alpha: pen.globalAlpha, x };
      };`,
    play: (page) => page.mouse.click(164, 50),
    shows: ({ left, alpha, x }) =>
      expect([left > 200, alpha, x.toFixed(1)]).toEqual([true, 0.3, '48.5']),
    twin: ['+ Math.random()', '- Math.random()', /draw calls differ/],
  },
  {
    name: "a test driver's own code, during the load and after it",
    before: (page) =>
      page.evaluateOnNewDocument(() => {
        const spy = () => requestAnimationFrame(() => spy(Math.random(), innerWidth));
        document.addEventListener('DOMContentLoaded', spy);
      }),
    files: { 'old.js': Buffer.from('\uFEFFvar power = 2 ** 0.5;\r\n') },
    body: '<script src="old.js"></script>',
    script: `var state = [];
      requestAnimationFrame(function frame() { if (state.push(Math.random() * power) < 6) requestAnimationFrame(frame); });`,
    play: until('state.length === 6'),
    shows: (state) => expect(new Set(state).size).toBe(6),
    twin: ['* power', '/ power', /watched value differs/],
  },
  {
    name: 'IndexedDB, opened while the page is still loading',
    before: async (page) => {
      await page.setRequestInterception(true);
      page.on('request', (request) => {
        setTimeout(() => request.continue(), request.url().endsWith('.png') ? 300 : 0);
      });
    },
    files: { 'dot.png': PIXEL },
    body: '<img alt="" src="dot.png">',
    script: `var state = [];
      const opening = indexedDB.open('saves', 1);
      opening.onupgradeneeded = (e) => e.target.result.createObjectStore('slots').put({ gold: 12 }, 'first');
      opening.onsuccess = () => {
        const reading = opening.result.transaction('slots').objectStore('slots').get('first');
        reading.addEventListener('success', () => state.push(reading.result.gold));
      };`,
    play: until('state.length'),
    shows: (state) => expect(state).toEqual([12]),
    twin: ['result.gold', 'result.gold * 2', /watched value differs/],
  },
  {
    name: 'a countdown that goes on while the game is paused',
    body: '<p id="clock"></p>',
    script: `var state = { paused: false, steps: 0, countdown: 30, whilePaused: 0 };
      onkeydown = () => { state.paused = !state.paused; };
      requestAnimationFrame(function frame() {
        if (state.paused) state.whilePaused++; else state.steps++;
        clock.textContent = 'Next level in ' + --state.countdown;
        requestAnimationFrame(frame);
      });`,
    play: async (page) => {
      await page.keyboard.press('p');
      await reach(page, 'state.whilePaused > 3');
      await page.keyboard.press('p');
    },
    shows: (state) => expect(state.countdown).toBe(30 - state.steps - state.whilePaused),
    twin: ['Next level in ', 'Next wave in ', /DOM text differs.*frame callback 1/],
  },
  ...[
    ['stays stuck', '', (state) => expect(state.held).toBe(true)],
    ['is cleared', 'state.held = false;', (state) => expect(state.held).toBe(false)],
  ].map(([what, onBlur, shows]) => ({
    name: `a key that ${what} when the tab is hidden`,
    script: `var state = { held: false, x: 0, hiddenSteps: 0 };
      onkeydown = () => { state.held = true; };
      onkeyup = () => { state.held = false; };
      onblur = () => { ${onBlur} };
      requestAnimationFrame(function frame() { if (state.held) state.x += 1; requestAnimationFrame(frame); });
      setInterval(() => { if (document.hidden) state.hiddenSteps++; }, 20);`,
    play: async (page) => {
      await page.keyboard.down('ArrowRight');
      await reach(page, 'state.x > 2');
      const other = await page.browser().newPage();
      await other.bringToFront();
      await reach(page, 'state.hiddenSteps > 0');
      await page.bringToFront();
    },
    shows,
    twin: ['state.x += 1', 'state.x += 2', /watched value differs/],
  })),
  {
    name: 'globals and built-ins that the game redefines, a query and a dialog',
    query: '?level=4#cave',
    script: `function Map() {} function Text() {} class Node {} var Event = 3;
      Array.from = (item) => [item];
      Object.prototype.extend = () => {};
      var state = [location.search, location.hash];
      onkeydown = () => { state.push(prompt('Name?')); document.body.append('over'); };`,
    play: async (page) => {
      page.on('dialog', (dialog) => dialog.accept('Ada'));
      await page.keyboard.press('a');
    },
    shows: (state) => expect(state).toEqual(['?level=4', '#cave', 'Ada']),
    twin: ["'over'", "'out'", /DOM text differs/],
  },
];
