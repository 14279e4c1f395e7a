// Traps of the same form as in traps.js, each of which stands for a game engine's build.
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { expect } from 'vitest';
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

export const ENGINE_TRAPS = [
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
