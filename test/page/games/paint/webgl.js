const SHADERS = {
  VERTEX_SHADER: `attribute vec2 corner; uniform vec4 box; varying vec2 at;
    void main() { at = corner; gl_Position = vec4(2. * (box.xy + corner * box.zw) - 1., 0, 1); }`,
  FRAGMENT_SHADER: `precision mediump float; uniform sampler2D image; varying vec2 at;
    void main() { gl_FragColor = texture2D(image, at); }`,
};
const [WIDTH, HEIGHT] = [160, 16];

function makeRenderer(id, type, options) {
  const gl = window.addCanvas(id).getContext(type, { antialias: false, ...options });
  const program = gl.createProgram();
  for (const [kind, source] of Object.entries(SHADERS)) {
    const shader = gl.createShader(gl[kind]);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, new Float32Array([0, 0, 1, 0, 0, 1, 1, 1]), gl.STATIC_DRAW);
  gl.enableVertexAttribArray(0);
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  gl.uniform1i(gl.getUniformLocation(program, 'image'), 3);
  gl.activeTexture(gl.TEXTURE3);
  const box = gl.getUniformLocation(program, 'box');
  const instancing = gl.getExtension('ANGLE_instanced_arrays');

  const makeTarget = (pixels = null) => {
    const target = { texture: gl.createTexture(), framebuffer: gl.createFramebuffer() };
    const { TEXTURE_2D, RGBA, FRAMEBUFFER } = gl;
    gl.bindTexture(TEXTURE_2D, target.texture);
    gl.texImage2D(TEXTURE_2D, 0, RGBA, WIDTH, HEIGHT, 0, RGBA, gl.UNSIGNED_BYTE, pixels);
    gl.texParameteri(TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    for (const side of 'ST')
      gl.texParameteri(TEXTURE_2D, gl[`TEXTURE_WRAP_${side}`], gl.CLAMP_TO_EDGE);
    gl.bindFramebuffer(FRAMEBUFFER, target.framebuffer);
    gl.framebufferTexture2D(FRAMEBUFFER, gl.COLOR_ATTACHMENT0, TEXTURE_2D, target.texture, 0);
    return target;
  };
  const aim = (target) => gl.bindFramebuffer(gl.FRAMEBUFFER, target?.framebuffer ?? null);
  const draw = ({ texture }, ...where) => {
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.uniform4f(box, ...where);
    if (instancing) instancing.drawArraysInstancedANGLE(gl.TRIANGLE_STRIP, 0, 4, 1);
    else gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  };
  const white = makeTarget(new Uint8Array(4 * WIDTH * HEIGHT).fill(255));
  const mark = (frame, height = 1) => draw(white, frame / WIDTH, 0, 2 / WIDTH, height);
  const repaint = (target, frame) => {
    aim(target);
    gl.clear(gl.COLOR_BUFFER_BIT);
    mark(frame);
  };
  return { gl, makeTarget, aim, draw, mark, repaint };
}

const streaks = makeRenderer('streaks', 'webgl', { preserveDrawingBuffer: true });
const scene = makeRenderer('scene', 'webgl2');
const [once, abandoned, uploaded, copy, blitted, late, everyFrame, ...echoes] = Array.from(
  { length: 9 },
  () => scene.makeTarget(),
);

window.paintWebgl = (frame) => {
  if (frame <= 44) streaks.repaint(undefined, frame);
  else streaks.mark(frame, 0.5);

  const { gl, aim, draw, mark, repaint } = scene;
  if (frame === 8) repaint(once, frame);
  if (frame <= 50) repaint(abandoned, frame);
  if (frame === 56) {
    gl.bindTexture(gl.TEXTURE_2D, uploaded.texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, window.cleared);
  }
  if (frame <= 74) repaint(late, frame);
  repaint(everyFrame, frame);
  if (frame === 62) {
    gl.bindTexture(gl.TEXTURE_2D, copy.texture);
    gl.copyTexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 0, 0, WIDTH, HEIGHT);
  }
  if (frame === 68) {
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, blitted.framebuffer);
    gl.blitFramebuffer(0, 0, WIDTH, HEIGHT, 0, 0, WIDTH, HEIGHT, gl.COLOR_BUFFER_BIT, gl.NEAREST);
  }
  // Each is cleared, and then painted from the other.
  if (frame > 110) {
    aim(echoes.reverse()[0]);
    gl.clear(gl.COLOR_BUFFER_BIT);
    draw(echoes[1], 0, 0, 1, 1);
    if (frame % 4 === 0) mark(frame);
  }

  // This leaves it to the browser to clear the canvas.
  aim(undefined);
  const rows = [
    once,
    abandoned,
    uploaded,
    copy,
    blitted,
    echoes[0],
    ...(frame > 100 ? [late] : []),
  ];
  for (const [i, row] of rows.entries()) draw(row, 0, (i + 1) / 8, 1, 1 / 8);
  mark(frame, 1 / 8);
};
