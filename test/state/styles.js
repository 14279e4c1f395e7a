// Ways to hold state, as source, so that they can be compiled, minified and sent to a browser.
// Each has its declarations, an expression that makes its part, and a step. `hit` is 1 in the tick
// in which the play is changed, and 0 otherwise.

/** A change to one of these is caught in its tick. */
export const SEEN = {
  'a class': [
    'class Walk {} class Dead {}',
    '{ mode: new Walk() }',
    'if (hit) s.mode = new Dead()',
  ],
  'a subclass': [
    'class Unit { hp = 1 } class Boss extends Unit {}',
    '{ unit: new Unit() }',
    's.unit = hit ? new Boss() : new Unit()',
  ],
  'classes in turn': [
    'class Left {} class Right {}',
    '{ turn: new Left() }',
    's.turn = (tick + hit) % 2 ? new Right() : new Left()',
  ],
  'classes in turn, both new': [
    'class Calm {} class Angry {}',
    '{ mood: null }',
    's.mood = tick < 3 ? null : (tick + hit) % 2 ? new Angry() : new Calm()',
  ],
  'a class as a value': ['class Axe {} class Bow {}', '{ next: Axe }', 'if (hit) s.next = Bow'],
  'a prototype object': [
    'const cat = { legs: 4 }, hen = { legs: 2 }',
    '{ pet: Object.create(cat) }',
    'if (hit) s.pet = Object.create(hen)',
  ],
  'data in a prototype': ['', 'Object.create({ n: 0 })', 'Object.getPrototypeOf(s).n += 1 + hit'],
  'a function': [
    'const walk = () => 1, rest = () => 2',
    '{ mode: walk }',
    'if (hit) s.mode = rest',
  ],
  'swapped functions': [
    'const up = () => 1, down = () => 2',
    '{ list: [up, down] }',
    'if (hit) s.list.reverse()',
  ],
  'a symbol': ['const A = Symbol(), B = Symbol()', '{ mode: A }', 'if (hit) s.mode = B'],
  'a frozen enum member': [
    'const Mode = { idle: Object.freeze({ speed: 1 }), busy: Object.freeze({ speed: 1 }) }',
    '{ mode: Mode.idle }',
    'if (hit) s.mode = Mode.busy',
  ],
  'an empty enum member': ['const ON = {}, OFF = {}', '{ lamp: ON }', 'if (hit) s.lamp = OFF'],
  'an enum class': [
    'class Suit { static red = new Suit(); static black = new Suit() }',
    '{ suit: Suit.red }',
    'if (hit) s.suit = Suit.black',
  ],
  'a symbol key': ['const KEY = Symbol("key")', '{ [KEY]: 0 }', 's[KEY] += 1 + hit'],
  'a non-enumerable key': [
    '',
    'Object.defineProperty({}, "n", { value: 0, writable: true })',
    's.n += 1 + hit',
  ],
  '#private fields': [
    'class Purse { #coins = 0; add(n) { this.#coins += n } }',
    'new Purse()',
    's.add(1 + hit)',
  ],
  'inherited #private fields': [
    'class Bag { #items = []; put(n) { this.#items[0] = n } } class Pack extends Bag { #n = 0; size() { return this.#n } }',
    'new Pack()',
    's.put(hit)',
  ],
  'a #private method': [
    'class Till { coins = 0; #add(n) { this.coins += n } earn(n) { this.#add(n) } }',
    'new Till()',
    's.earn(1 + hit)',
  ],
  'a # in a text': [
    // biome-ignore lint/suspicious/noTemplateCurlyInString: this is the game's source
    'class Rank { n = 0; label() { return `No.#1 of ${this.n}` } }',
    'new Rank()',
    's.n += 1 + hit',
  ],
  'a proxy': ['', 'new Proxy({ n: 0 }, {})', 's.n += 1 + hit'],
  'a proxied Map': [
    'const handler = { get: (map, key) => map[key].bind(map) }',
    'new Proxy(new Map(), handler)',
    's.set(1, tick + hit)',
  ],
  'an iterable literal': [
    '',
    '{ items: [1], *[Symbol.iterator]() { yield* this.items } }',
    's.items[0] += 1 + hit',
  ],
  'a negative index': ['', 'Object.assign([0, 0], { "-1": 0 })', 's[-1] += 1 + hit'],
  'a name on a typed array': ['', 'Object.assign(new Uint8Array(4), { w: 0 })', 's.w += 1 + hit'],
  'a subclass of Array': ['class Path extends Array { cost = 0 }', 'new Path()', 's.cost += hit'],
  'a subclass of Map': ['class Grid extends Map { width = 0 }', 'new Grid()', 's.width += hit'],
  'a match': ['', '{}', 's.found = ("go " + (tick + hit)).match(/go (\\d+)/)'],
  'an error': ['', '{}', 's.last = new Error("lost at " + (tick + hit))'],
  'the class of an error': ['', '{}', 's.last = hit ? new RangeError("a") : new TypeError("a")'],
  'the cause of an error': ['', '{}', 's.last = new Error("a", { cause: hit })'],
  'a getter over a field': ['', '{ n: 0, get twice() { return this.n * 2 } }', 's.n += 1 + hit'],
  'no prototype': ['', 'Object.create(null)', 's.n = tick + hit'],
  'NaN in a shared buffer': [
    'const both = (buffer) => ({ buffer, floats: new Float32Array(buffer), zero: 0 })',
    'both(new ArrayBuffer(12))',
    's.floats[0] = s.zero / s.zero; s.floats[1] = Math.sqrt(s.zero - 1); s.floats[2] = hit',
  ],
  'NaN through a DataView': [
    '',
    '{ view: new DataView(new ArrayBuffer(9)), zero: 0 }',
    's.view.setFloat64(0, s.zero / s.zero); s.sign = s.view.getUint8(0) + hit',
  ],
};

/** A hidden key that comes late is found by the next search, which is at most 60 ticks away. */
export const LATE = {
  'a symbol key': [
    'const KEY = Symbol()',
    '{}',
    'if (tick >= 65) s[KEY] = (s[KEY] ?? 0) + 1 + hit',
  ],
  'a negative index': ['', '[0, 0]', 'if (tick >= 65) s[-1] = (s[-1] ?? 0) + 1 + hit'],
  'a name on a long array': [
    '',
    'Array(1000).fill(0)',
    'if (tick >= 65) s.best = (s.best ?? 0) + 1 + hit',
  ],
};

/** These are named when recording. The last entry reads the value, for `result`. */
export const UNSEEN = {
  'a closure': [
    'const counter = (n) => ({ add: (by) => (n += by) })',
    'counter(0)',
    's.add(1 + hit)',
    's.add(0)',
  ],
  'a WeakMap outside': [
    'const coins = new WeakMap(), keyed = (purse) => (coins.set(purse, 0), purse)',
    'keyed({})',
    'coins.set(s, coins.get(s) + 1 + hit)',
    'coins.get(s)',
  ],
  'a WeakMap inside': [
    '',
    '{ key: [], seen: new WeakMap() }',
    's.seen.set(s.key, (s.seen.get(s.key) ?? 0) + 1 + hit)',
    's.seen.get(s.key)',
  ],
  'an accessor over a variable': [
    'const cell = (n) => ({ get n() { return n }, set n(to) { n = to } })',
    'cell(0)',
    's.n += 1 + hit',
    's.n',
  ],
  'a proxy over a variable': [
    'const cell = (n) => new Proxy({}, { get: () => n, set: (_, key, to) => (n = to) })',
    'cell(0)',
    's.n += 1 + hit',
    's.n',
  ],
  'a static field': ['', '{ kind: class { static n = 0 } }', 's.kind.n += 1 + hit', 's.kind.n'],
  'a name on a long typed array': [
    '',
    'Object.assign(new Uint8Array(999), { n: 0 })',
    's.n += 1 + hit',
    's.n',
  ],
  'a WeakRef': [
    'const kept = []',
    '{ ref: new WeakRef(kept[kept.push({ n: 0 }) - 1]) }',
    's.ref.deref().n += 1 + hit',
    's.ref.deref().n',
  ],
  'a generator': [
    'function* sum(n) { for (;;) n += yield n }',
    '{ script: sum(0) }',
    's.script.next(1 + hit)',
    's.script.next(0).value',
  ],
};

const HOLDERS = [
  ['(part) => part', '(held) => held'],
  ['(part) => [0, part]', '(held) => held[1]'],
  ['(part) => new Map([["a", part]])', '(held) => held.get("a")'],
  ['(part) => new Set([part])', '(held) => [...held][0]'],
  ['(part) => ({ [HELD]: part })', '(held) => held[HELD]'],
  ['(part) => new Box(part)', '(held) => held.part'],
];
export const HOLDER_COUNT = HOLDERS.length;

/** A game of these styles, each in one of the holders. `local: { part, tick }` changes its play. */
export function gameSource(styles, holders = []) {
  const parts = styles.map(([declared, made, step, read = '0'], index) => {
    const [wrap, open] = HOLDERS[holders[index] ?? 0];
    return `(() => { ${declared};
      return { make: () => (${made}), step(s, hit, tick) { ${step} }, read: (s) => ${read}, wrap: ${wrap}, open: ${open} };
    })()`;
  });
  return `const HELD = Symbol('held');
    class Box { #part; constructor(part) { this.#part = part } get part() { return this.#part } }
    const parts = [${parts.join(',\n')}];
    export default {
      setup: () => ({ ticks: 0, parts: parts.map(({ make, wrap }) => wrap(make())) }),
      update(state, { tick, local }) {
        state.ticks++;
        parts.forEach(({ step, open }, index) => {
          step(open(state.parts[index]), Number(local.part === index && local.tick === tick), tick);
        });
      },
      result: (state) => [state.ticks, ...parts.map(({ read, open }, index) => read(open(state.parts[index])))],
    };`;
}
