// Digests each Math function over 100,000 seeded inputs: natively in `load`, portably in `setup`.
const COUNT = 100_000;
const RANGES = {
  sin: [-100, 100],
  cos: [-100, 100],
  tan: [-100, 100],
  asin: [-1, 1],
  acos: [-1, 1],
  atan: [-20, 20],
  sinh: [-20, 20],
  cosh: [-20, 20],
  tanh: [-5, 5],
  asinh: [-100, 100],
  acosh: [1, 100],
  atanh: [-1, 1],
  exp: [-50, 50],
  expm1: [-5, 5],
  log: [0, 1000],
  log1p: [-1, 10],
  log2: [0, 1000],
  log10: [0, 1000],
  cbrt: [-1000, 1000],
  sqrt: [0, 1000],
  atan2: [-1000, 1000],
  pow: [0, 100],
  hypot: [-1000, 1000],
};
// Taken at load, as libraries do.
const FUNCTIONS = {
  ...Object.fromEntries(Object.keys(RANGES).map((name) => [name, Math[name]])),
  '**': (x, y) => x ** y,
  '** 3': (x) => x ** 3,
  'hypot of three': (x, y) => Math.hypot(x, y, x - y),
};

const float = new Float64Array(1);
const words = new Int32Array(float.buffer);

function digestOf(name) {
  const [low, high] = RANGES[name] ?? RANGES.pow;
  let seed = 2463534242;
  const next = () => {
    seed ^= seed << 13;
    seed ^= seed >>> 17;
    seed ^= seed << 5;
    return seed;
  };
  const between = (from, to) => from + ((to - from) * (next() >>> 0)) / 0x100000000;
  const anyBits = () => {
    words[0] = next();
    words[1] = next();
    return float[0];
  };
  let digest = 0;
  for (let i = 0; i < COUNT; i++) {
    const x = i % 10 === 0 ? anyBits() : between(low, high);
    const y = i % 20 === 0 ? anyBits() : between(-5, 5);
    const value = name === 'hypot' ? FUNCTIONS.hypot(x, 200 * y) : FUNCTIONS[name](x, y);
    float[0] = Number.isNaN(value) ? 12345 : value;
    for (let half = 0; half < 2; half++) {
      digest = Math.imul(digest ^ words[half], 0x9e3779b1);
      digest ^= digest >>> 15;
    }
  }
  return digest >>> 0;
}

const digests = () =>
  Object.fromEntries(Object.keys(FUNCTIONS).map((name) => [name, digestOf(name)]));
let native;

export default {
  name: 'math',
  load() {
    native = digests();
  },
  setup: digests,
  update() {},
  result: (portable) => ({ portable, native }),
};
